package dev.bqgate.driver.bigquery.query;

import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.syntax.StatementKind;
import dev.bqgate.dialect.syntax.TokenKind;
import dev.bqgate.dialect.syntax.TokenScanner;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.backend.Statistics;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code CALL bqgate.estimate}, the one procedure that needs no gateway. */
public final class Estimate {
  public static final List<Field> COLUMNS =
      List.of(
          Field.of("bytes_processed", SqlType.INT64),
          Field.of("statement_type", SqlType.STRING),
          Field.of("location", SqlType.STRING));

  private Estimate() {}

  /** The result's row, from the statistics of a dry run. */
  public static List<@Nullable Object> row(Statistics dryRun) {
    return Arrays.asList(dryRun.bytesProcessed(), dryRun.statementType(), dryRun.location());
  }

  /** Throws for any other procedure of the gateway's, which BigQuery would only fail to find. */
  static boolean isCalledBy(Query query) throws SQLException {
    TokenScanner token = new TokenScanner(query.sql());
    if (query.kind() != StatementKind.CALL || !skip(token, "CALL", "bqgate", ".")) {
      return false;
    }
    if (!skip(token, "estimate")) {
      throw SqlState.NOT_SUPPORTED.error(
          "bqgate.%s needs a gateway. Connect to jdbc:bqgate://HOST:PORT or jdbc:bqgate:embedded:."
              .formatted(token.text()));
    }
    return true;
  }

  /** The statement that the call asks about. */
  static String argument(Query call) throws SQLException {
    TokenScanner token = new TokenScanner(call.sql());
    boolean opened = skip(token, "CALL", "bqgate", ".", "estimate", "(");
    if (opened && (!token.nextIs("query") || skip(token, "query", "=>")) && token.next()) {
      Object value = value(token, call.request().parameters());
      if (value instanceof String sql && skip(token, ")") && (!token.next() || token.is(";"))) {
        return sql;
      }
    }
    throw SqlState.INVALID_ARGUMENT.error(
        "bqgate.estimate takes one string: CALL bqgate.estimate(query => 'SELECT ...').");
  }

  private static @Nullable Object value(TokenScanner token, List<Parameter> parameters)
      throws SQLException {
    if (token.kind() == TokenKind.STRING) {
      try {
        return Literals.parseString(token.text());
      } catch (IllegalArgumentException e) {
        throw SqlState.SYNTAX_ERROR.error("The query is not a valid string: " + e.getMessage(), e);
      }
    }
    boolean marker =
        token.kind() == TokenKind.POSITIONAL_PARAMETER || token.kind() == TokenKind.NAMED_PARAMETER;
    return marker && parameters.size() == 1 ? parameters.get(0).value() : null;
  }

  private static boolean skip(TokenScanner token, String... expected) {
    return Arrays.stream(expected)
        .allMatch(word -> token.next() && token.text().equalsIgnoreCase(word));
  }
}

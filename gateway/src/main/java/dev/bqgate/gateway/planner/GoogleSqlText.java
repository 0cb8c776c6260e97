package dev.bqgate.gateway.planner;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.syntax.TokenKind;
import dev.bqgate.dialect.syntax.TokenScanner;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.SqlState;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** Token-level work on GoogleSQL text, which is never parsed on its way to BigQuery. */
final class GoogleSqlText {
  private static final List<String> BEFORE_TABLE =
      List.of("FROM", "JOIN", "INTO", "UPDATE", "TABLE", "EXISTS");

  private GoogleSqlText() {}

  /** The names that stand right after FROM, JOIN and the like. */
  static List<List<String>> tableNames(String sql) {
    List<List<String>> names = new ArrayList<>();
    // The brackets that are open, and whether each belongs to an EXTRACT, whose FROM takes a value.
    Deque<Boolean> extracting = new ArrayDeque<>(List.of(false));
    boolean afterExtract = false;
    boolean afterDistinct = false;
    TokenScanner token = new TokenScanner(sql);
    while (token.next()) {
      if (token.is("(")) {
        extracting.push(afterExtract);
      } else if (token.is(")") && extracting.size() > 1) {
        extracting.pop();
      } else if (token.kind() == TokenKind.WORD
          && !afterDistinct
          && !extracting.element()
          && !token.followsDot()
          && BEFORE_TABLE.stream().anyMatch(token::is)) {
        names.add(path(token.copy()));
      }
      afterExtract = token.is("EXTRACT");
      afterDistinct = token.is("DISTINCT");
    }
    names.removeIf(List::isEmpty);
    return names;
  }

  /** The request with standard quoting, and with a {@code ?} for each named parameter. */
  static Request toAnsi(Request request) throws SQLException {
    String sql = request.sql();
    StringBuilder text = new StringBuilder();
    List<Parameter> inOrder = new ArrayList<>();
    int copied = 0;
    TokenScanner token = new TokenScanner(sql);
    while (token.nextOrComment()) {
      if (token.kind() == TokenKind.NAMED_PARAMETER) {
        named(request, token.name()).ifPresent(inOrder::add);
      }
      text.append(sql, copied, token.start()).append(respelled(token));
      copied = token.end();
    }
    return request
        .withSql(text.toString())
        .withParameters(inOrder.isEmpty() ? request.parameters() : inOrder);
  }

  private static String respelled(TokenScanner token) throws SQLException {
    try {
      return switch (token.kind()) {
        case NAMED_PARAMETER -> "?";
        case COMMENT -> token.text().replaceAll("\\S", " ");
        case STRING -> "'" + Literals.parseString(token.text()).replace("'", "''") + "'";
        case BYTES -> "X'" + HexFormat.of().formatHex(Literals.parseBytes(token.text())) + "'";
        case QUOTED_NAME -> '"' + token.name().replace("\"", "\"\"").replace(".", "\".\"") + '"';
        case UNCLOSED -> throw new IllegalArgumentException("a quote or a comment is not closed");
        default -> token.text();
      };
    } catch (IllegalArgumentException e) {
      throw SqlState.SYNTAX_ERROR.error("Syntax error: " + e.getMessage(), e);
    }
  }

  private static Optional<Parameter> named(Request request, String name) throws SQLException {
    Optional<Parameter> found =
        request.parameters().stream()
            .filter(parameter -> name.equalsIgnoreCase(parameter.name()))
            .findFirst();
    if (found.isEmpty() && !request.parameters().isEmpty()) {
      throw SqlState.WRONG_PARAMETERS.error("No value was given for @" + name + ".");
    }
    return found.map(parameter -> new Parameter(null, parameter.type(), parameter.value()));
  }

  private static List<String> path(TokenScanner token) {
    List<String> parts = new ArrayList<>();
    while (token.next()
        && (token.kind() == TokenKind.QUOTED_NAME || token.kind() == TokenKind.WORD)) {
      if (parts.isEmpty()
          && token.kind() == TokenKind.WORD
          && Identifiers.isReserved(token.text())) {
        break;
      }
      parts.addAll(List.of(token.name().split("\\.", -1)));
      if (!token.next() || !token.is(".")) {
        // The start of a project id such as crm-prod.
        return token.is("-") ? List.of() : parts;
      }
    }
    return parts;
  }
}

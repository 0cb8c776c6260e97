package dev.bqgate.driver.bigquery.job;

import dev.bqgate.dialect.syntax.Scripts;
import dev.bqgate.dialect.syntax.SqlText;
import dev.bqgate.dialect.syntax.TokenScanner;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which statements carry the connection's encryption key. BigQuery refuses DDL and scripts that
 * have one, so they get it only where they would otherwise store rows without a key.
 */
final class KeyedStatements {
  private KeyedStatements() {}

  static boolean needsKey(String sql) {
    return switch (SqlText.scan(sql).kind()) {
      // DML writes under its table's own key.
      case DML, BEGIN_TRANSACTION, COMMIT, ROLLBACK, EMPTY -> false;
      case DDL -> createsStorage(sql) && !namesKey(sql);
      case CALL -> !endsSession(sql);
      case SCRIPT -> {
        List<String> statements = Scripts.split(sql);
        yield statements.size() == 1 || statements.stream().anyMatch(KeyedStatements::needsKey);
      }
      case QUERY, OTHER -> true;
    };
  }

  private static boolean createsStorage(String ddl) {
    TokenScanner token = new TokenScanner(ddl);
    if (!token.next() || !token.is("CREATE")) {
      return false;
    }
    while (token.next() && Stream.of("OR", "REPLACE", "TEMP", "TEMPORARY").anyMatch(token::is)) {
      // These come before the kind of object.
    }
    return token.is("MODEL") || (token.is("TABLE") && !token.nextIs("FUNCTION"));
  }

  /** Looks only before a query, where the word could be a column's name. */
  private static boolean namesKey(String ddl) {
    for (TokenScanner token = new TokenScanner(ddl); token.next() && !token.is("SELECT"); ) {
      if (token.is("KMS_KEY_NAME") && token.nextIs("=")) {
        return true;
      }
    }
    return false;
  }

  private static boolean endsSession(String call) {
    TokenScanner token = new TokenScanner(call);
    return Stream.of("CALL", "BQ", ".", "ABORT_SESSION")
        .allMatch(word -> token.next() && token.text().equalsIgnoreCase(word));
  }
}

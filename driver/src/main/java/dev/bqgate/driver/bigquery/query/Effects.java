package dev.bqgate.driver.bigquery.query;

import dev.bqgate.dialect.syntax.Scripts;
import dev.bqgate.dialect.syntax.StatementKind;
import dev.bqgate.dialect.syntax.TokenScanner;
import java.util.List;

/**
 * What a statement or a script means for sessions and transactions, judged by the first words of
 * its statements.
 *
 * @param writes whether it has DML, or may run some out of sight
 * @param hasDdl whether it has DDL that a transaction does not allow
 * @param begins whether it begins a transaction itself
 * @param leavesState whether it ends by making something that only a session would keep
 */
record Effects(boolean writes, boolean hasDdl, boolean begins, boolean leavesState) {
  private static final List<String> BEFORE_A_STATEMENT =
      List.of(";", "BEGIN", "THEN", "ELSE", "DO", "LOOP", "REPEAT");
  private static final List<String> WRITES =
      List.of("INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE", "CALL", "EXECUTE");
  private static final List<String> DDL = List.of("CREATE", "ALTER", "UNDROP", "GRANT", "REVOKE");

  static Effects of(Query query) {
    if (query.isScript()) {
      return ofScript(query.sql());
    }
    boolean temporary = query.kind() == StatementKind.DDL && makesState(query.sql());
    return new Effects(
        query.kind() == StatementKind.DML,
        query.kind() == StatementKind.DDL && !temporary,
        false,
        temporary);
  }

  private static Effects ofScript(String sql) {
    boolean writes = false;
    boolean hasDdl = false;
    boolean begins = false;
    boolean open = false;
    boolean atStart = true;
    for (TokenScanner token = new TokenScanner(sql);
        token.next();
        atStart = isAny(token, BEFORE_A_STATEMENT)) {
      if (!atStart) {
        continue;
      }
      writes |= isAny(token, WRITES);
      hasDdl |= isAny(token, DDL) && !createsTemporary(token);
      if (token.is("BEGIN")
          && (token.nextIs(";") || token.nextIs("TRANSACTION") || token.nextIs("TRAN"))) {
        begins = true;
        open = true;
      } else if (token.is("COMMIT") || token.is("ROLLBACK")) {
        open = false;
      }
    }
    // A script that uses its own variables and tables stays outside a session, so it can run again.
    List<String> statements = Scripts.split(sql);
    return new Effects(
        writes, hasDdl, begins, open || makesState(statements.get(statements.size() - 1)));
  }

  private static boolean makesState(String statement) {
    TokenScanner first = new TokenScanner(statement);
    return first.next() && (first.is("DECLARE") || first.is("SET") || createsTemporary(first));
  }

  private static boolean createsTemporary(TokenScanner first) {
    TokenScanner token = first.copy();
    if (!token.is("CREATE")) {
      return false;
    }
    while (token.nextIs("OR") || token.nextIs("REPLACE")) {
      token.next();
    }
    return token.nextIs("TEMP") || token.nextIs("TEMPORARY");
  }

  private static boolean isAny(TokenScanner token, List<String> words) {
    return words.stream().anyMatch(token::is);
  }
}

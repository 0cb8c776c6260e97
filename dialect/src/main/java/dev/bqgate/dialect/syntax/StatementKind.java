package dev.bqgate.dialect.syntax;

import java.util.Locale;

/** What a text asks for, judged by its first words. */
public enum StatementKind {
  /** Nothing but comments and semicolons. */
  EMPTY,
  QUERY,
  /** INSERT, UPDATE, DELETE, MERGE or TRUNCATE. */
  DML,
  /** CREATE, ALTER, DROP, UNDROP, GRANT or REVOKE. */
  DDL,
  BEGIN_TRANSACTION,
  COMMIT,
  ROLLBACK,
  CALL,
  /** Several statements, or one of the procedural language. */
  SCRIPT,
  /** Such as EXPORT DATA, or text that is no SQL. */
  OTHER;

  /** The kind of the one statement whose first token the scanner is on. */
  static StatementKind startingAt(TokenScanner first) {
    if (first.is("BEGIN")) {
      return Scripts.opensBlock(first) ? SCRIPT : BEGIN_TRANSACTION;
    }
    return switch (first.text().toUpperCase(Locale.ROOT)) {
      case "SELECT", "WITH", "FROM", "(" -> QUERY;
      case "INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE" -> DML;
      case "CREATE", "ALTER", "DROP", "UNDROP", "GRANT", "REVOKE" -> DDL;
      case "COMMIT" -> COMMIT;
      case "ROLLBACK" -> ROLLBACK;
      case "CALL" -> CALL;
      case "START" -> first.nextIs("TRANSACTION") ? BEGIN_TRANSACTION : OTHER;
      case "DECLARE",
          "SET",
          "EXECUTE",
          "IF",
          "CASE",
          "LOOP",
          "WHILE",
          "REPEAT",
          "FOR",
          "RAISE",
          "RETURN" ->
          SCRIPT;
      default -> first.nextIs(":") ? SCRIPT : OTHER;
    };
  }
}

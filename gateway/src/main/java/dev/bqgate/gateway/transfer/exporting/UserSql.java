package dev.bqgate.gateway.transfer.exporting;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.TokenKind;
import dev.bqgate.dialect.syntax.TokenScanner;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.gateway.transfer.staging.StagedSql;

/** A user's statement over the staged rows, which it calls {@code TEMP_EXTERNAL_TABLE}. */
record UserSql(String text) {
  private static final String PLACEHOLDER = "TEMP_EXTERNAL_TABLE";

  static UserSql parse(String text) {
    UserSql sql = new UserSql(text);
    if (sql.over(new TableName("p", "d", "t")).equals(text)) {
      throw new IllegalArgumentException("must read the table " + PLACEHOLDER);
    }
    return sql;
  }

  /** The statement with the staging table in each place where the placeholder names a table. */
  String over(TableName staging) {
    StringBuilder sql = new StringBuilder();
    int copied = 0;
    int pathStart = 0;
    boolean tableExpected = false;
    for (TokenScanner token = new TokenScanner(text); token.next(); ) {
      if (!token.followsDot() && !token.is(".")) {
        pathStart = token.start();
      }
      if (tableExpected && isPlaceholder(token) && !token.nextIs(".")) {
        sql.append(text, copied, pathStart).append(StagedSql.name(staging));
        if (!hasAlias(token)) {
          sql.append(" AS ").append(PLACEHOLDER);
        }
        copied = token.end();
      }
      boolean insidePath = tableExpected && (token.is(".") || token.nextIs("."));
      tableExpected =
          insidePath || token.is("FROM") || token.is("JOIN") || token.is("USING") || token.is(",");
    }
    return sql + text.substring(copied);
  }

  private static boolean isPlaceholder(TokenScanner token) {
    return isName(token) && token.name().equalsIgnoreCase(PLACEHOLDER);
  }

  private static boolean hasAlias(TokenScanner table) {
    TokenScanner next = table.copy();
    return next.next() && (next.is("AS") || (isName(next) && !Identifiers.isReserved(next.text())));
  }

  private static boolean isName(TokenScanner token) {
    return token.kind() == TokenKind.WORD || token.kind() == TokenKind.QUOTED_NAME;
  }
}

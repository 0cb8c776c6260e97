package dev.bqgate.dialect.legacy;

import dev.bqgate.dialect.legacy.tree.LegacyParser;
import dev.bqgate.dialect.syntax.SyntaxException;
import dev.bqgate.dialect.syntax.TokenKind;
import dev.bqgate.dialect.syntax.TokenScanner;
import dev.bqgate.dialect.syntax.UnsupportedSyntaxException;
import dev.bqgate.dialect.syntax.parser.GoogleSql;

/** What a text itself says about its dialect. */
public enum DialectHint {
  /** It starts with {@code #legacySQL}, or has syntax that cannot be GoogleSQL. */
  LEGACY,
  /** It starts with {@code #standardSQL}. */
  GOOGLE_SQL,
  NONE;

  /** Parses only the rare text in which a scan finds a sign of legacy SQL. Never throws. */
  public static DialectHint of(String sql) {
    DialectHint prefix = ofPrefix(sql);
    if (prefix != NONE) {
      return prefix;
    }
    boolean suspect = false;
    TokenScanner token = new TokenScanner(sql);
    while (token.next()) {

      if ((token.is("FROM") || token.is("JOIN")) && startsLegacySource(token.copy())) {
        return LegacyParser.accepts(sql) ? LEGACY : NONE;
      }
      suspect |= isLegacySign(token);
    }
    return suspect && LegacyParser.accepts(sql) && !isGoogleSql(sql) ? LEGACY : NONE;
  }

  static DialectHint ofPrefix(String sql) {
    TokenScanner token = new TokenScanner(sql);
    while (token.nextOrComment() && token.kind() == TokenKind.COMMENT) {
      DialectHint hint = ofComment(token.text());
      if (hint != NONE) {
        return hint;
      }
    }
    return NONE;
  }

  static DialectHint ofComment(String comment) {
    String text = comment.strip();
    return text.equalsIgnoreCase("#legacySQL")
        ? LEGACY
        : text.equalsIgnoreCase("#standardSQL") ? GOOGLE_SQL : NONE;
  }

  static boolean isGoogleSql(String sql) {
    try {
      return !GoogleSql.parseScript(sql).statements().isEmpty();
    } catch (SyntaxException e) {
      return e instanceof UnsupportedSyntaxException;
    }
  }

  /** Forms that only names rule out of GoogleSQL, so that its parser would take them. */
  private static boolean startsLegacySource(TokenScanner token) {
    do {
      token.next();
    } while (token.is("("));
    if (token.is("TABLE_DATE_RANGE")
        || token.is("TABLE_DATE_RANGE_STRICT")
        || token.is("TABLE_QUERY")
        || token.is("FLATTEN")) {
      return token.nextIs("(");
    }
    return token.kind() == TokenKind.WORD && token.nextIs(":");
  }

  private static boolean isLegacySign(TokenScanner token) {
    if (token.is("FROM") || token.is("JOIN")) {
      TokenScanner ahead = token.copy();
      do {
        ahead.next();
      } while (ahead.is("("));
      return ahead.is("[") || ahead.is("EACH");
    }
    return token.is("WITHIN")
        || token.is("OMIT")
        || token.is("CONTAINS")
        || (token.is("GROUP") && token.nextIs("EACH"));
  }
}

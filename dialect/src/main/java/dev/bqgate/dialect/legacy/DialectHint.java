package dev.bqgate.dialect.legacy;

import dev.bqgate.dialect.legacy.tree.LegacyParser;
import dev.bqgate.dialect.syntax.SyntaxException;
import dev.bqgate.dialect.syntax.TokenKind;
import dev.bqgate.dialect.syntax.TokenScanner;
import dev.bqgate.dialect.syntax.UnsupportedSyntaxException;
import dev.bqgate.dialect.syntax.parser.GoogleSql;
import java.util.List;

/** What a text itself says about its dialect. */
public enum DialectHint {
  /** It starts with {@code #legacySQL}, or has syntax that cannot be GoogleSQL. */
  LEGACY,
  /** It starts with {@code #standardSQL}. */
  GOOGLE_SQL,
  NONE;

  private static final List<String> TABLE_FUNCTIONS =
      List.of("TABLE_DATE_RANGE", "TABLE_DATE_RANGE_STRICT", "TABLE_QUERY");
  private static final List<String> SIGNS = List.of("EACH", "WITHIN", "OMIT", "CONTAINS", ":");

  /** Parses only the rare text in which a scan finds a sign of legacy SQL. Never throws. */
  public static DialectHint of(String sql) {
    DialectHint prefix = ofPrefix(sql);
    if (prefix != NONE) {
      return prefix;
    }
    boolean suspect = false;
    boolean legacyFunction = false;
    boolean atSource = false;
    boolean afterFrom = false;
    boolean afterComma = false;
    for (TokenScanner token = new TokenScanner(sql); token.next(); ) {
      // GoogleSQL's grammar would take these for table functions, but those need a dataset.
      legacyFunction |=
          (isAnyOf(token, TABLE_FUNCTIONS)
                  ? atSource || afterComma
                  : atSource && token.is("FLATTEN"))
              && token.nextIs("(");
      suspect |= isAnyOf(token, SIGNS) || ((atSource || afterComma) && token.is("["));
      afterFrom |= token.is("FROM");
      afterComma = afterFrom && (token.is(",") || (afterComma && token.is("(")));
      atSource = token.is("FROM") || token.is("JOIN") || (atSource && token.is("("));
    }
    return (suspect || legacyFunction)
            && LegacyParser.accepts(sql)
            && (legacyFunction || !isGoogleSql(sql))
        ? LEGACY
        : NONE;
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

  private static boolean isAnyOf(TokenScanner token, List<String> words) {
    for (int i = 0; i < words.size(); i++) {
      if (token.is(words.get(i))) {
        return true;
      }
    }
    return false;
  }
}

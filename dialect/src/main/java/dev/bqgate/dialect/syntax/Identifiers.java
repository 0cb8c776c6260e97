package dev.bqgate.dialect.syntax;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;

/** Writes names into GoogleSQL so that any text stays one name. */
public final class Identifiers {
  /** The words that are names only in backticks, in upper case. */
  public static final Set<String> RESERVED =
      Set.of(
          """
          ALL AND ANY ARRAY AS ASC ASSERT_ROWS_MODIFIED AT BETWEEN BY CASE CAST COLLATE CONTAINS \
          CREATE CROSS CUBE CURRENT DEFAULT DEFINE DESC DISTINCT ELSE END ENUM ESCAPE EXCEPT \
          EXCLUDE EXISTS EXTRACT FALSE FETCH FOLLOWING FOR FROM FULL GRAPH_TABLE GROUP GROUPING \
          GROUPS HASH HAVING IF IGNORE IN INNER INTERSECT INTERVAL INTO IS JOIN LATERAL LEFT LIKE \
          LIMIT LOOKUP MERGE NATURAL NEW NO NOT NULL NULLS OF ON OR ORDER OUTER OVER PARTITION \
          PRECEDING PROTO QUALIFY RANGE RECURSIVE RESPECT RIGHT ROLLUP ROWS SELECT SET SOME STRUCT \
          TABLESAMPLE THEN TO TREAT TRUE UNBOUNDED UNION UNNEST USING WHEN WHERE WINDOW WITH WITHIN\
          """
              .split(" ", -1));

  private Identifiers() {}

  /** The name in backticks. */
  public static String quote(String name) {
    return Escapes.quote(name, '`');
  }

  /** The name, in backticks only if it needs them. */
  public static String quoteIfNeeded(String name) {
    return isWord(name) && !isReserved(name) ? name : quote(name);
  }

  /** A dotted path, each part in backticks only if it needs them. */
  public static String path(List<String> parts) {
    StringJoiner path = new StringJoiner(".");
    for (String part : parts) {
      path.add(quoteIfNeeded(part));
    }
    return path.toString();
  }

  /** The name that a possibly quoted identifier stands for. An illegal escape stays as written. */
  public static String unquote(String identifier) {
    if (identifier.length() < 2 || !identifier.startsWith("`") || !identifier.endsWith("`")) {
      return identifier;
    }
    String body = identifier.substring(1, identifier.length() - 1);
    try {
      return Escapes.decodeText(body);
    } catch (IllegalArgumentException e) {
      return body;
    }
  }

  public static boolean isReserved(String word) {
    return RESERVED.contains(word.toUpperCase(Locale.ROOT));
  }

  /** Whether the name is ASCII letters, digits and underscores, and starts with no digit. */
  public static boolean isWord(String name) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (!TokenScanner.isLetter(c) && (i == 0 || !TokenScanner.isDigit(c))) {
        return false;
      }
    }
    return !name.isEmpty();
  }
}

package dev.bqgate.sandbox.format.source;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.sandbox.format.TextValues;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Guesses scalar types from sample text. */
final class Autodetect {
  /** The rows that BigQuery looks at. A later row that does not fit is a bad record. */
  static final int SAMPLE_ROWS = 500;

  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final List<SqlType> NUMBERS = List.of(SqlType.INT64, SqlType.FLOAT64);
  private static final List<SqlType> OTHERS =
      List.of(SqlType.BOOL, SqlType.DATE, SqlType.TIME, SqlType.TIMESTAMP);

  private Autodetect() {}

  static SqlType typeOf(TextValues values, String text) {
    List<SqlType> candidates = NUMBER.matcher(text.strip()).matches() ? NUMBERS : OTHERS;
    return candidates.stream()
        .filter(type -> parses(values, type, text))
        .findFirst()
        .orElse(SqlType.STRING);
  }

  /** The scalar type that holds values of both. */
  static SqlType widen(@Nullable SqlType known, SqlType seen) {
    if (known == null || known.equals(seen)) {
      return seen;
    }
    Set<SqlType> both = Set.of(known, seen);
    if (both.containsAll(NUMBERS)) {
      return SqlType.FLOAT64;
    }
    return both.equals(Set.of(SqlType.DATE, SqlType.TIMESTAMP))
        ? SqlType.TIMESTAMP
        : SqlType.STRING;
  }

  private static boolean parses(TextValues values, SqlType type, String text) {
    try {
      values.parse(type, text);
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }
}

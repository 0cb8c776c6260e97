package dev.bqgate.dialect.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.dialect.type.ValueText;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes values into GoogleSQL so that any value stays one value, and reads quoted ones back. */
public final class Literals {
  private Literals() {}

  public static String string(String value) {
    return Escapes.quote(value, '\'');
  }

  public static String bytes(byte[] value) {
    StringBuilder out = new StringBuilder("b'");
    for (byte b : value) {
      if (b >= ' ' && b <= '~' && b != '\'' && b != '\\') {
        out.append((char) b);
      } else {
        out.append("\\x").append(HexFormat.of().toHexDigits(b));
      }
    }
    return out.append('\'').toString();
  }

  /**
   * A constant expression that has exactly this type and value, in any session time zone.
   *
   * @param value null, or an instance of the kind's {@link TypeKind#valueClass}
   */
  public static String of(SqlType type, @Nullable Object value) {
    if (value == null) {
      return "CAST(NULL AS " + TypeNames.of(type) + ")";
    }
    return switch (type.kind()) {
      case INT64 -> Long.toString((Long) value);
      case FLOAT64 -> float64((Double) value);
      case BOOL -> (Boolean) value ? "TRUE" : "FALSE";
      case STRING -> string((String) value);
      case BYTES -> bytes((byte[]) value);
      case NUMERIC, BIGNUMERIC, DATE, TIME, DATETIME, TIMESTAMP, JSON, RANGE ->
          TypeNames.of(type) + " " + string(text(type, value));
      case GEOGRAPHY -> "ST_GEOGFROMTEXT(" + string((String) value) + ")";
      case INTERVAL -> "INTERVAL " + string(text(type, value)) + " YEAR TO SECOND";
      case ARRAY -> array((SqlType.Array) type, (List<?>) value);
      case STRUCT -> struct((SqlType.Struct) type, (List<?>) value);
    };
  }

  /**
   * The value of a {@link TokenKind#STRING} token.
   *
   * @throws IllegalArgumentException if it holds an illegal escape
   */
  public static String parseString(String token) {
    return isRaw(token) ? body(token) : Escapes.decodeText(body(token));
  }

  /**
   * The value of a {@link TokenKind#BYTES} token.
   *
   * @throws IllegalArgumentException if it holds an illegal escape
   */
  public static byte[] parseBytes(String token) {
    return isRaw(token) ? body(token).getBytes(UTF_8) : Escapes.decodeBytes(body(token));
  }

  private static String float64(double value) {
    if (Double.isFinite(value)) {
      return Double.toString(value);
    }
    return "CAST('" + (Double.isNaN(value) ? "NaN" : value > 0 ? "inf" : "-inf") + "' AS FLOAT64)";
  }

  private static String text(SqlType type, @Nullable Object value) {
    if (value == null) {
      return "UNBOUNDED";
    }
    if (type instanceof SqlType.Range range && value instanceof RangeValue bounds) {
      return "["
          + text(range.element(), bounds.start())
          + ", "
          + text(range.element(), bounds.end())
          + ")";
    }
    return ValueText.format(type, value) + (type.kind() == TypeKind.TIMESTAMP ? "+00" : "");
  }

  private static String array(SqlType.Array type, List<?> elements) {
    StringJoiner out = new StringJoiner(", ", TypeNames.of(type) + "[", "]");
    for (Object element : elements) {
      out.add(of(type.element(), element));
    }
    return out.toString();
  }

  private static String struct(SqlType.Struct type, List<?> values) {
    StringJoiner out = new StringJoiner(", ", TypeNames.of(type) + "(", ")");
    for (int i = 0; i < type.fields().size(); i++) {
      out.add(of(type.fields().get(i).type(), values.get(i)));
    }
    return out.toString();
  }

  private static boolean isRaw(String token) {
    return token.substring(0, openingQuote(token)).toLowerCase(Locale.ROOT).contains("r");
  }

  private static String body(String token) {
    int open = openingQuote(token);
    int quotes = token.startsWith("'''", open) || token.startsWith("\"\"\"", open) ? 3 : 1;
    String body = token.substring(open + quotes, token.length() - quotes);
    // GoogleSQL reads every kind of line break in a literal as a line feed.
    return body.replace("\r\n", "\n").replace('\r', '\n');
  }

  private static int openingQuote(String token) {
    return token.indexOf(token.charAt(token.length() - 1));
  }
}

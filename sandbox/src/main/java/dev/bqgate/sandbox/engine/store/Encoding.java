package dev.bqgate.sandbox.engine.store;

import static dev.bqgate.sandbox.fault.ApiException.notImplemented;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.Interval;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/**
 * How DuckDB holds each BigQuery type. Every encoding is exact and sorts as BigQuery does, so that
 * DuckDB can compare, group and join values that it does not understand.
 *
 * <p>Times are counts of days or microseconds. BYTES is text with one character a byte. BIGNUMERIC,
 * INTERVAL and RANGE are digits of a fixed width. A struct's fields are f0, f1 and so on. Arrays
 * and structs cross between Java and DuckDB as JSON, since DuckDB's vectors in Java are flat.
 */
public final class Encoding {
  /** An INTERVAL starts with its whole length, which is all that comparisons look at. */
  public static final int INTERVAL_KEY_WIDTH = 20;

  private static final int LONG_WIDTH = 20;
  private static final int BIGNUMERIC_WIDTH = 78;
  private static final BigInteger BIGNUMERIC_BIAS = BigInteger.TEN.pow(BIGNUMERIC_WIDTH - 1);

  private Encoding() {}

  public static String typeName(SqlType type) {
    return switch (type.kind()) {
      case INT64, DATE, TIME, DATETIME, TIMESTAMP -> "BIGINT";
      case FLOAT64 -> "DOUBLE";
      case BOOL -> "BOOLEAN";
      case NUMERIC -> "DECIMAL(38,9)";
      case STRING, BYTES, JSON, GEOGRAPHY, BIGNUMERIC, INTERVAL, RANGE -> "VARCHAR";
      case ARRAY -> typeName(((SqlType.Array) type).element()) + "[]";
      case STRUCT -> {
        List<Field> fields = ((SqlType.Struct) type).fields();
        if (fields.isEmpty()) {
          throw notImplemented("a STRUCT without fields");
        }
        yield IntStream.range(0, fields.size())
            .mapToObj(i -> "f" + i + " " + typeName(fields.get(i).type()))
            .collect(joining(", ", "STRUCT(", ")"));
      }
    };
  }

  public static String struct(List<String> fields) {
    return IntStream.range(0, fields.size())
        .mapToObj(i -> "f" + i + " := " + fields.get(i))
        .collect(joining(", ", "struct_pack(", ")"));
  }

  public static String field(String struct, int index) {
    return "struct_extract(" + struct + ", 'f" + index + "')";
  }

  public static String literal(SqlType type, @Nullable Object value) {
    Object stored = value == null ? null : encode(type, value);
    String text =
        stored == null
            ? "NULL"
            : quote(
                stored instanceof BigDecimal decimal ? decimal.toPlainString() : stored.toString());
    return isNested(type) && stored != null
        ? fromVector(type, text)
        : "CAST(" + text + " AS " + typeName(type) + ")";
  }

  public static String quote(String text) {
    // DuckDB's parser stops at a NUL.
    return text.indexOf(0) < 0
        ? "'" + text.replace("'", "''") + "'"
        : "decode(from_hex('" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'))";
  }

  static boolean isNested(SqlType type) {
    return type.kind() == TypeKind.ARRAY || type.kind() == TypeKind.STRUCT;
  }

  static String vectorType(SqlType type) {
    return isNested(type) ? "VARCHAR" : typeName(type);
  }

  static String toVector(SqlType type, String sql) {
    return isNested(type) ? "CAST(to_json(" + sql + ") AS VARCHAR)" : sql;
  }

  static String fromVector(SqlType type, String sql) {
    return isNested(type) ? "CAST(CAST(" + sql + " AS JSON) AS " + typeName(type) + ")" : sql;
  }

  static @Nullable Object read(SqlType type, DuckDBReadableVector vector, long row) {
    if (vector.isNull(row)) {
      return null;
    }
    return switch (type.kind()) {
      case INT64, DATE, TIME, DATETIME, TIMESTAMP -> decode(type, vector.getLong(row));
      case FLOAT64 -> vector.getDouble(row);
      case BOOL -> vector.getBoolean(row);
      case NUMERIC -> vector.getBigDecimal(row);
      default -> decode(type, vector.getString(row));
    };
  }

  /** The Long, Double, Boolean, BigDecimal or String that stands for a value in a vector. */
  static Object encode(SqlType type, Object value) {
    return switch (type.kind()) {
      case INT64, FLOAT64, BOOL, STRING, JSON, GEOGRAPHY -> value;
      case NUMERIC -> ((BigDecimal) value).setScale(9, RoundingMode.HALF_UP);
      case BYTES -> new String((byte[]) value, ISO_8859_1);
      case DATE -> ((LocalDate) value).toEpochDay();
      case TIME -> Micros.of((LocalTime) value);
      case DATETIME -> Micros.of((LocalDateTime) value);
      case TIMESTAMP -> Micros.of((Instant) value);
      case BIGNUMERIC ->
          Strings.padStart(
              ((BigDecimal) value)
                  .setScale(38, RoundingMode.HALF_UP)
                  .unscaledValue()
                  .add(BIGNUMERIC_BIAS)
                  .toString(),
              BIGNUMERIC_WIDTH,
              '0');
      case INTERVAL -> {
        Interval interval = (Interval) value;
        yield digits(
                (interval.months() * 30L + interval.days()) * Micros.PER_DAY + interval.micros())
            + interval;
      }
      case RANGE ->
          bound(type, ((RangeValue) value).start(), Long.MIN_VALUE)
              + bound(type, ((RangeValue) value).end(), Long.MAX_VALUE);
      case ARRAY, STRUCT -> NestedText.write(type, value);
    };
  }

  static Object decode(SqlType type, long stored) {
    return switch (type.kind()) {
      case DATE -> LocalDate.ofEpochDay(stored);
      case TIME -> Micros.toTime(stored);
      case DATETIME -> Micros.toDateTime(stored);
      case TIMESTAMP -> Micros.toInstant(stored);
      default -> stored;
    };
  }

  static Object decode(SqlType type, String stored) {
    return switch (type.kind()) {
      case BYTES -> stored.getBytes(ISO_8859_1);
      case BIGNUMERIC -> new BigDecimal(new BigInteger(stored).subtract(BIGNUMERIC_BIAS), 38);
      case INTERVAL -> Interval.parse(stored.substring(INTERVAL_KEY_WIDTH));
      case RANGE ->
          new RangeValue(
              bound(type, stored.substring(0, LONG_WIDTH)),
              bound(type, stored.substring(LONG_WIDTH)));
      case ARRAY, STRUCT -> NestedText.read(type, stored);
      default -> stored;
    };
  }

  private static String digits(long number) {
    return Strings.padStart(Long.toUnsignedString(number ^ Long.MIN_VALUE), LONG_WIDTH, '0');
  }

  private static String bound(SqlType range, @Nullable Object bound, long unbounded) {
    return digits(
        bound == null ? unbounded : (Long) encode(((SqlType.Range) range).element(), bound));
  }

  private static @Nullable Object bound(SqlType range, String digits) {
    long number = Long.parseUnsignedLong(digits) ^ Long.MIN_VALUE;
    return number == Long.MIN_VALUE || number == Long.MAX_VALUE
        ? null
        : decode(((SqlType.Range) range).element(), number);
  }
}

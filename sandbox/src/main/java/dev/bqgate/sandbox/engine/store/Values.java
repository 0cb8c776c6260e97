package dev.bqgate.sandbox.engine.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.Interval;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The range of each type. A value outside it is an {@link IllegalArgumentException}. */
public final class Values {
  private static final Instant FIRST_INSTANT = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant END_INSTANT = Instant.parse("+10000-01-01T00:00:00Z");
  private static final int MAX_INTERVAL_MONTHS = 120_000;
  private static final int MAX_INTERVAL_DAYS = 3_660_000;
  private static final int MAX_DIGITS = 80;

  private Values() {}

  /** The type of an array's elements, or of a struct's field. */
  public static SqlType partType(SqlType type, int index) {
    return type instanceof SqlType.Array array
        ? array.element()
        : ((SqlType.Struct) type).fields().get(index).type();
  }

  public static int scale(TypeKind decimal) {
    return SqlType.Scalar.of(decimal).scale();
  }

  /** Orders two values of an orderable type. */
  @SuppressWarnings("unchecked") // The encodings of one type are all of one Comparable class.
  public static int compare(SqlType type, Object left, Object right) {
    if (!type.kind().isOrderable()) {
      throw new IllegalArgumentException("Values of type " + type + " cannot be ordered");
    }
    if (left instanceof Interval interval) {
      return interval.compareTo((Interval) right);
    }
    if (left instanceof Double real) {
      return Double.compare(real + 0.0, (Double) right + 0.0);
    }
    Object first = Encoding.encode(type, left);
    Object second = Encoding.encode(type, right);
    return first instanceof String text
        ? Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) second).getBytes(UTF_8))
        : ((Comparable<Object>) first).compareTo(second);
  }

  /** A value from outside as a table stores it: no NULL array, element or required field. */
  public static Object admit(SqlType type, Object value) {
    return normalize(type, value, true);
  }

  /** A value from outside as a query holds it. */
  public static Object accept(SqlType type, Object value) {
    return normalize(type, value, false);
  }

  private static Object normalize(SqlType type, Object value, boolean stored) {
    if (!type.kind().valueClass().isInstance(value)) {
      throw new IllegalArgumentException(
          "A " + value.getClass().getSimpleName() + " is not a value of type " + type);
    }
    return switch (type.kind()) {
      case JSON -> JsonText.write(JsonText.parse((String) value));
      case GEOGRAPHY -> WellKnownText.normalize((String) value);
      case ARRAY -> elements((SqlType.Array) type, (List<?>) value, stored);
      case STRUCT -> fields(((SqlType.Struct) type).fields(), (List<?>) value, stored);
      default -> fit(type, value);
    };
  }

  private static List<@Nullable Object> elements(
      SqlType.Array type, List<?> values, boolean stored) {
    List<@Nullable Object> elements = new ArrayList<>(values.size());
    for (Object element : values) {
      if (element == null && stored) {
        throw new IllegalArgumentException("Array cannot have a null element");
      }
      elements.add(element == null ? null : normalize(type.element(), element, stored));
    }
    return elements;
  }

  private static List<@Nullable Object> fields(List<Field> fields, List<?> values, boolean stored) {
    if (values.size() != fields.size()) {
      throw new IllegalArgumentException(
          "Expected " + fields.size() + " values, but got " + values.size());
    }
    List<@Nullable Object> result = new ArrayList<>(values.size());
    for (int i = 0; i < fields.size(); i++) {
      Object value = values.get(i);
      result.add(
          stored
              ? admit(fields.get(i), value)
              : value == null ? null : accept(fields.get(i).type(), value));
    }
    return result;
  }

  public static @Nullable Object admit(Field field, @Nullable Object value) {
    if (value == null) {
      if (field.required()) {
        throw new IllegalArgumentException("Required field " + field.name() + " cannot be null");
      }
      return field.type().kind() == TypeKind.ARRAY ? List.of() : null;
    }
    try {
      return admit(field.type(), value);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          e.getMessage() + "; error in writing field " + field.name(), e);
    }
  }

  /** Rounds a scalar to its type, and checks its range and declared size. */
  public static Object fit(SqlType type, Object value) {
    boolean fits =
        switch (type.kind()) {
          case DATE -> isYear(((LocalDate) value).getYear());
          case DATETIME -> isYear(((LocalDateTime) value).getYear());
          case TIMESTAMP ->
              !((Instant) value).isBefore(FIRST_INSTANT) && ((Instant) value).isBefore(END_INSTANT);
          case INTERVAL -> isInterval((Interval) value);
          case RANGE -> isRange(((SqlType.Range) type).element(), (RangeValue) value);
          case STRING, BYTES -> hasLength((SqlType.Scalar) type, value);
          default -> true;
        };
    if (!fits) {
      throw outOfRange(type, value);
    }
    return value instanceof BigDecimal decimal ? round((SqlType.Scalar) type, decimal) : value;
  }

  private static boolean isYear(int year) {
    return year >= 1 && year <= 9999;
  }

  private static boolean isInterval(Interval interval) {
    return Math.abs((long) interval.months()) <= MAX_INTERVAL_MONTHS
        && Math.abs((long) interval.days()) <= MAX_INTERVAL_DAYS
        && Math.abs((double) interval.micros()) <= (double) MAX_INTERVAL_DAYS * Micros.PER_DAY;
  }

  private static boolean isRange(SqlType element, RangeValue range) {
    Object start = range.start() == null ? null : fit(element, range.start());
    Object end = range.end() == null ? null : fit(element, range.end());
    return start == null || end == null || compare(element, start, end) < 0;
  }

  private static boolean hasLength(SqlType.Scalar type, Object value) {
    if (type.size() == 0) {
      return true;
    }
    int length =
        value instanceof String text
            ? text.codePointCount(0, text.length())
            : ((byte[]) value).length;
    if (length > type.size()) {
      throw new IllegalArgumentException(
          type + " has maximum length " + type.size() + " but got a value with length " + length);
    }
    return true;
  }

  private static BigDecimal round(SqlType.Scalar type, BigDecimal value) {
    // Checked first, since rounding 1e999999999 would take minutes.
    long magnitude = (long) value.precision() - value.scale();
    if (value.signum() == 0 || magnitude < -MAX_DIGITS) {
      return BigDecimal.ZERO;
    }
    if (magnitude <= MAX_DIGITS) {
      BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
      if (rounded.precision() <= type.precision() && rounded.unscaledValue().bitLength() < 256) {
        return rounded;
      }
    }
    throw outOfRange(type, value);
  }

  private static IllegalArgumentException outOfRange(SqlType type, Object value) {
    return new IllegalArgumentException(type + " overflow: " + value + " is out of range");
  }
}

package dev.bqgate.sandbox.format;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.sandbox.http.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The checks that every incoming value passes, whatever it was read from. A value that fails one is
 * an {@link IllegalArgumentException}, which makes its row a bad record.
 */
public final class Values {
  private static final ObjectReader JSON =
      Json.MAPPER.reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999Z");

  private Values() {}

  /** Returns a scalar as a column of the type stores it. */
  public static Object fit(SqlType type, Object value) {
    if (value instanceof BigDecimal decimal) {
      return Decimals.fit((SqlType.Scalar) type, decimal);
    }
    if (!isInRange(value)) {
      throw new IllegalArgumentException(type + " value out of range: " + value);
    }
    if (type instanceof SqlType.Scalar scalar
        && scalar.size() > 0
        && length(value) > scalar.size()) {
      throw new IllegalArgumentException(
          type
              + " has maximum length "
              + scalar.size()
              + " but got a value with length "
              + length(value));
    }
    if (type.kind() == TypeKind.JSON && !isJson((String) value)) {
      throw new IllegalArgumentException("Invalid JSON: " + value);
    }
    return value;
  }

  /** What a field holds when a row has no value for it. */
  public static @Nullable Object absent(Field field) {
    if (field.type() instanceof SqlType.Array) {
      return List.of();
    }
    if (field.required()) {
      throw new IllegalArgumentException("Missing required field: " + field.name() + ".");
    }
    return null;
  }

  /** The record that stands for a RANGE in JSON, Avro, Arrow and protocol buffers. */
  public static List<Field> boundsOf(SqlType range) {
    SqlType element = ((SqlType.Range) range).element();
    return List.of(Field.of("start", element), Field.of("end", element));
  }

  /** The values of a RANGE, in the order of {@link #boundsOf}. */
  public static List<?> bounds(Object range) {
    return Arrays.<@Nullable Object>asList(
        ((RangeValue) range).start(), ((RangeValue) range).end());
  }

  private static boolean isInRange(Object value) {
    if (value instanceof Instant instant) {
      return !instant.isBefore(FIRST) && !instant.isAfter(LAST);
    }
    Object day = value instanceof LocalDateTime dateTime ? dateTime.toLocalDate() : value;
    return !(day instanceof LocalDate date) || (date.getYear() >= 1 && date.getYear() <= 9999);
  }

  private static int length(Object value) {
    return value instanceof String text
        ? text.codePointCount(0, text.length())
        : ((byte[]) value).length;
  }

  private static boolean isJson(String text) {
    try {
      return !JSON.readTree(text).isMissingNode();
    } catch (JsonProcessingException e) {
      return false;
    }
  }
}

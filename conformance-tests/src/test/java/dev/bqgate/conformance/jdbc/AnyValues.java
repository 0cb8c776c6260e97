package dev.bqgate.conformance.jdbc;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.Interval;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.dialect.type.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Draws types and values from the whole of what BigQuery stores, with the edges made likely. */
final class AnyValues {
  static final List<SqlType> FLAT_TYPES =
      List.of(
          SqlType.INT64,
          SqlType.FLOAT64,
          SqlType.BOOL,
          SqlType.NUMERIC,
          SqlType.BIGNUMERIC,
          SqlType.STRING,
          SqlType.BYTES,
          SqlType.DATE,
          SqlType.TIME,
          SqlType.DATETIME,
          SqlType.TIMESTAMP,
          SqlType.JSON,
          SqlType.GEOGRAPHY,
          SqlType.INTERVAL,
          new SqlType.Range(SqlType.DATE),
          new SqlType.Range(SqlType.DATETIME),
          new SqlType.Range(SqlType.TIMESTAMP));

  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final int[] CHARACTERS = "az '\"`\\\n\r\t\0?@{}%é東😀\u2028".codePoints().toArray();

  /** Storage Read fails on an interval whose nanoseconds do not fit in a long. */
  private static final long MAX_INTERVAL_MICROS = Long.MAX_VALUE / 1000;

  private final Random random;

  AnyValues(long seed) {
    random = new Random(seed);
  }

  SqlType nestedType(int depth) {
    List<Field> fields = new ArrayList<>();
    for (int i = random.nextInt(3); i >= 0; i--) {
      fields.add(
          Field.of(
              "f" + i,
              depth > 1 && random.nextBoolean() ? nestedType(depth - 1) : pick(FLAT_TYPES)));
    }
    return pick(
        List.of(
            new SqlType.Struct(fields),
            new SqlType.Array(new SqlType.Struct(fields)),
            new SqlType.Array(pick(FLAT_TYPES))));
  }

  /** BigQuery stores no NULL array, and gives no NULL element. */
  Object valueOrNull(SqlType type) {
    return type.kind() != TypeKind.ARRAY && random.nextInt(8) == 0 ? null : value(type);
  }

  private Object value(SqlType type) {
    return switch (type.kind()) {
      case INT64 -> between(Long.MIN_VALUE, Long.MAX_VALUE);
      case FLOAT64 ->
          random.nextBoolean()
              ? Double.longBitsToDouble(random.nextLong())
              : pick(
                  List.of(
                      Double.NaN,
                      Double.POSITIVE_INFINITY,
                      Double.NEGATIVE_INFINITY,
                      Double.MIN_VALUE,
                      Double.MAX_VALUE,
                      0.1,
                      0.0));
      case BOOL -> random.nextBoolean();
      case NUMERIC -> decimal(BigInteger.TEN.pow(38), 9);
      case BIGNUMERIC -> decimal(BigInteger.TWO.pow(255), 38);
      case STRING -> text();
      case BYTES -> bytes();
      case DATE -> LocalDate.ofEpochDay(between(FIRST_DAY, LAST_DAY));
      case TIME -> Micros.toTime(between(0, Micros.PER_DAY - 1));
      case DATETIME -> ((LocalDate) value(SqlType.DATE)).atTime((LocalTime) value(SqlType.TIME));
      case TIMESTAMP -> ((LocalDateTime) value(SqlType.DATETIME)).toInstant(ZoneOffset.UTC);
      case JSON ->
          pick(List.of("null", "\"é\"", "[]", "{\"a\":[" + random.nextInt() + ",true,null]}"));
      case GEOGRAPHY -> "POINT(" + random.nextInt(-179, 180) + " " + random.nextInt(-89, 90) + ")";
      case INTERVAL ->
          new Interval(
              (int) between(-120_000, 120_000),
              (int) between(-3_660_000, 3_660_000),
              between(-MAX_INTERVAL_MICROS, MAX_INTERVAL_MICROS));
      case RANGE -> range(((SqlType.Range) type).element());
      case ARRAY ->
          Stream.generate(() -> value(((SqlType.Array) type).element()))
              .limit(random.nextInt(4))
              .toList();
      case STRUCT ->
          ((SqlType.Struct) type)
              .fields().stream().map(field -> valueOrNull(field.type())).toList();
    };
  }

  private RangeValue range(SqlType element) {
    Object one = valueOrNull(element);
    Object other = valueOrNull(element);
    if (one == null || other == null) {
      return new RangeValue(one, other);
    }
    int order = ValueText.format(element, one).compareTo(ValueText.format(element, other));
    return order == 0
        ? new RangeValue(one, null)
        : order < 0 ? new RangeValue(one, other) : new RangeValue(other, one);
  }

  private BigDecimal decimal(BigInteger limit, int scale) {
    BigInteger digits =
        random.nextInt(4) == 0
            ? limit.subtract(BigInteger.ONE)
            : new BigInteger(random.nextInt(limit.bitLength()), random);
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(12), 0, CHARACTERS.length)
        .forEach(i -> text.appendCodePoint(CHARACTERS[i]));
    return text.toString();
  }

  private byte[] bytes() {
    byte[] bytes = new byte[random.nextInt(12)];
    random.nextBytes(bytes);
    return bytes;
  }

  private long between(long lowest, long highest) {
    return switch (random.nextInt(6)) {
      case 0 -> lowest;
      case 1 -> highest;
      case 2 -> Math.max(lowest, random.nextInt(-2, 3));
      default -> random.nextLong(lowest, highest);
    };
  }

  private <T> T pick(List<? extends T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

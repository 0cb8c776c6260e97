package dev.bqgate.gateway.jdbcsource;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import dev.bqgate.dialect.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/**
 * The values that BigQuery holds without rounding. Each method returns its argument, or throws an
 * {@link IllegalArgumentException} that says what does not fit.
 */
public final class ValueLimits {
  private static final Instant FIRST_INSTANT = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LAST_INSTANT = Instant.parse("9999-12-31T23:59:59.999999Z");
  private static final int BIGNUMERIC_BITS = 255;

  private ValueLimits() {}

  public static BigDecimal decimal(SqlType.Scalar type, BigDecimal value) {
    if (value.scale() > type.scale() && value.stripTrailingZeros().scale() > type.scale()) {
      throw new IllegalArgumentException(
          value + " has more decimal places than " + type + " keeps");
    }
    int room = type.precision() - type.scale();
    long digits = (long) value.precision() - value.scale();
    if (value.signum() != 0 && (digits > room || (digits == room && overflows(type, value)))) {
      throw new IllegalArgumentException(value + " is too large for " + type);
    }
    return value;
  }

  private static boolean overflows(SqlType.Scalar type, BigDecimal value) {
    BigInteger unscaled = value.movePointRight(type.scale()).toBigInteger();
    return unscaled.bitLength() > BIGNUMERIC_BITS;
  }

  static LocalDate date(LocalDate value) {
    requireYears(value.getYear() >= 1 && value.getYear() <= 9999, value);
    return value;
  }

  static LocalTime time(LocalTime value) {
    requireMicros(value.get(NANO_OF_SECOND), value);
    return value;
  }

  static LocalDateTime dateTime(LocalDateTime value) {
    date(value.toLocalDate());
    requireMicros(value.get(NANO_OF_SECOND), value);
    return value;
  }

  static Instant timestamp(Instant value) {
    requireYears(!value.isBefore(FIRST_INSTANT) && !value.isAfter(LAST_INSTANT), value);
    requireMicros(value.get(NANO_OF_SECOND), value);
    return value;
  }

  static void requireMicros(int nanos, Object value) {
    if (nanos % 1000 != 0) {
      throw new IllegalArgumentException(value + " is finer than BigQuery's microseconds");
    }
  }

  private static void requireYears(boolean inside, Object value) {
    if (!inside) {
      throw new IllegalArgumentException(value + " is outside BigQuery's years 1 to 9999");
    }
  }
}

package dev.bqgate.dialect.type;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Converts times to and from the microsecond counts that BigQuery stores. Finer digits drop. */
public final class Micros {
  public static final long PER_SECOND = 1_000_000;
  public static final long PER_DAY = 86_400 * PER_SECOND;

  private Micros() {}

  public static long of(Instant instant) {
    return instant.getEpochSecond() * PER_SECOND + instant.getNano() / 1000;
  }

  public static long of(LocalDateTime dateTime) {
    return dateTime.toLocalDate().toEpochDay() * PER_DAY + of(dateTime.toLocalTime());
  }

  public static long of(LocalTime time) {
    return time.toNanoOfDay() / 1000;
  }

  public static Instant toInstant(long micros) {
    return Instant.ofEpochSecond(Math.floorDiv(micros, PER_SECOND), nanoOfSecond(micros));
  }

  public static LocalDateTime toDateTime(long micros) {
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(micros, PER_SECOND), nanoOfSecond(micros), ZoneOffset.UTC);
  }

  public static LocalTime toTime(long micros) {
    return LocalTime.ofNanoOfDay(micros * 1000);
  }

  public static int nanoOfSecond(long micros) {
    return (int) Math.floorMod(micros, PER_SECOND) * 1000;
  }
}

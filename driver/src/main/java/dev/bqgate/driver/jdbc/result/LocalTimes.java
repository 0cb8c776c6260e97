package dev.bqgate.driver.jdbc.result;

import dev.bqgate.dialect.type.Micros;
import dev.bqgate.driver.jdbc.type.SqlTimes;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@code java.sql} objects of dates and wall-clock times in the JVM's zone, as {@link
 * SqlTimes} does, without repeating the calendar arithmetic for a day already seen.
 */
@SuppressWarnings("JavaUtilDate") // JDBC's classes are the subject.
final class LocalTimes {
  /** Eleven years of consecutive days never collide. */
  private static final int SLOTS = 4096;

  /** The cache costs more than it saves in a small result. */
  private static final int USES_BEFORE_CACHING = 256;

  private static final long MILLIS_PER_DAY = Micros.PER_DAY / 1000;

  /** A day and the instant of its start, side by side. */
  private long @Nullable [] slots;

  private int uses;

  Date date(long epochDay) {
    return new Date(midnight(epochDay));
  }

  Time time(long microOfDay) {
    return hasOneOffset(0)
        ? new Time(midnight(0) + microOfDay / 1000)
        : SqlTimes.time(Micros.toTime(microOfDay), null);
  }

  Timestamp dateTime(long micros) {
    long day = Math.floorDiv(micros, Micros.PER_DAY);
    return hasOneOffset(day)
        ? instant(midnight(day) * 1000 + Math.floorMod(micros, Micros.PER_DAY))
        : SqlTimes.timestamp(Micros.toDateTime(micros), null);
  }

  static Timestamp instant(long epochMicros) {
    Timestamp timestamp = new Timestamp(Math.floorDiv(epochMicros, 1000));
    timestamp.setNanos(Micros.nanoOfSecond(epochMicros));
    return timestamp;
  }

  private boolean hasOneOffset(long epochDay) {
    return midnight(epochDay + 1) - midnight(epochDay) == MILLIS_PER_DAY;
  }

  private long midnight(long epochDay) {
    if (slots == null) {
      if (++uses < USES_BEFORE_CACHING) {
        return computeMidnight(epochDay);
      }
      slots = new long[2 * SLOTS];
      Arrays.fill(slots, Long.MIN_VALUE);
    }
    int slot = 2 * ((int) epochDay & (SLOTS - 1));
    if (slots[slot] != epochDay) {
      slots[slot] = epochDay;
      slots[slot + 1] = computeMidnight(epochDay);
    }
    return slots[slot + 1];
  }

  private static long computeMidnight(long epochDay) {
    return SqlTimes.date(LocalDate.ofEpochDay(epochDay), null).getTime();
  }
}

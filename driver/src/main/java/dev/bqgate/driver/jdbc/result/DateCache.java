package dev.bqgate.driver.jdbc.result;

import dev.bqgate.driver.jdbc.type.SqlTimes;
import java.sql.Date;
import java.time.LocalDate;
import java.util.Arrays;

/**
 * Makes {@code java.sql.Date}s without repeating the calendar arithmetic for a day already seen.
 */
final class DateCache {
  /** Eleven years of consecutive days never collide. */
  private static final int SIZE = 4096;

  private final long[] days = new long[SIZE];
  private final long[] midnights = new long[SIZE];

  DateCache() {
    Arrays.fill(days, Long.MIN_VALUE);
  }

  @SuppressWarnings("JavaUtilDate") // JDBC's Date is the subject.
  Date date(long epochDay) {
    int slot = (int) epochDay & (SIZE - 1);
    if (days[slot] != epochDay) {
      days[slot] = epochDay;
      midnights[slot] = SqlTimes.date(LocalDate.ofEpochDay(epochDay), null).getTime();
    }
    return new Date(midnights[slot]);
  }
}

package dev.bqgate.driver.jdbc.type;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between {@code java.time} and the {@code java.sql} classes, which hold a date or a
 * wall-clock time as the instant when a clock in some zone shows it. That zone is the calendar's,
 * or without one the JVM's.
 */
public final class SqlTimes {
  private SqlTimes() {}

  public static ZoneId zone(@Nullable Calendar calendar) {
    return calendar == null ? ZoneId.systemDefault() : calendar.getTimeZone().toZoneId();
  }

  public static Date date(LocalDate date, @Nullable Calendar calendar) {
    return calendar == null ? Date.valueOf(date) : new Date(millis(date.atStartOfDay(), calendar));
  }

  /** Keeps milliseconds, which is all that the class holds. */
  public static Time time(LocalTime time, @Nullable Calendar calendar) {
    return new Time(
        millis(LocalDate.EPOCH.atTime(time), calendar) + time.get(ChronoField.MILLI_OF_SECOND));
  }

  public static Timestamp timestamp(LocalDateTime dateTime, @Nullable Calendar calendar) {
    if (calendar == null) {
      return Timestamp.valueOf(dateTime);
    }
    Timestamp timestamp = new Timestamp(millis(dateTime, calendar));
    timestamp.setNanos(dateTime.get(ChronoField.NANO_OF_SECOND));
    return timestamp;
  }

  /** What a clock shows at an instant. It undoes the methods above. */
  public static LocalDateTime wallClock(long epochMillis, @Nullable Calendar calendar) {
    Calendar clock = clock(calendar);
    clock.setTimeInMillis(epochMillis);
    int year = clock.get(Calendar.YEAR);
    return LocalDateTime.of(
        clock.get(Calendar.ERA) == GregorianCalendar.AD ? year : 1 - year,
        clock.get(Calendar.MONTH) + 1,
        clock.get(Calendar.DAY_OF_MONTH),
        clock.get(Calendar.HOUR_OF_DAY),
        clock.get(Calendar.MINUTE),
        clock.get(Calendar.SECOND),
        clock.get(Calendar.MILLISECOND) * 1_000_000);
  }

  private static long millis(LocalDateTime time, @Nullable Calendar calendar) {
    Calendar clock = clock(calendar);
    clock.clear();
    clock.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    return clock.getTimeInMillis();
  }

  // java.sql follows Calendar, which differs from java.time before 1582 and in old zone offsets.
  private static Calendar clock(@Nullable Calendar calendar) {
    return new GregorianCalendar(calendar == null ? TimeZone.getDefault() : calendar.getTimeZone());
  }
}

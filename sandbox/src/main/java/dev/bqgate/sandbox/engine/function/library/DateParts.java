package dev.bqgate.sandbox.engine.function.library;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;

import dev.bqgate.sandbox.fault.ApiException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.Map;

/** Calendar arithmetic by date part, such as {@code MONTH} or {@code WEEK(MONDAY)}. */
final class DateParts {
  private static final Map<String, ChronoUnit> CLOCK_UNITS =
      Map.of(
          "MICROSECOND",
          ChronoUnit.MICROS,
          "MILLISECOND",
          ChronoUnit.MILLIS,
          "SECOND",
          ChronoUnit.SECONDS,
          "MINUTE",
          ChronoUnit.MINUTES,
          "HOUR",
          ChronoUnit.HOURS);

  private DateParts() {}

  static boolean isClock(String part) {
    return CLOCK_UNITS.containsKey(part);
  }

  /** The length of a part that has a fixed one. */
  static long micros(String part) {
    ChronoUnit unit = part.equals("DAY") ? ChronoUnit.DAYS : CLOCK_UNITS.get(part);
    if (unit == null) {
      throw unsupported(part);
    }
    return unit.getDuration().toNanos() / 1000;
  }

  static LocalDateTime add(LocalDateTime time, long count, String part) {
    return switch (part) {
      case "YEAR" -> time.plusYears(count);
      case "QUARTER" -> time.plusMonths(Math.multiplyExact(count, 3));
      case "MONTH" -> time.plusMonths(count);
      case "WEEK" -> time.plusWeeks(count);
      default -> time.plus(Math.multiplyExact(count, micros(part)), ChronoUnit.MICROS);
    };
  }

  static LocalDateTime truncate(LocalDateTime time, String part) {
    ChronoUnit unit = CLOCK_UNITS.get(part);
    if (unit != null) {
      return time.truncatedTo(unit);
    }
    LocalDate date = time.toLocalDate();
    LocalDate start =
        switch (part) {
          case "DAY" -> date;
          case "MONTH" -> date.withDayOfMonth(1);
          case "QUARTER" -> date.with(IsoFields.DAY_OF_QUARTER, 1);
          case "YEAR" -> date.withDayOfYear(1);
          case "ISOYEAR" -> date.with(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 1).with(DayOfWeek.MONDAY);
          default -> date.with(TemporalAdjusters.previousOrSame(weekStart(part)));
        };
    return start.atStartOfDay();
  }

  /** The number of the part's boundaries between two times. */
  static long boundaries(LocalDateTime end, LocalDateTime start, String part) {
    LocalDateTime from = truncate(start, part);
    LocalDateTime to = truncate(end, part);
    return switch (part) {
      case "YEAR", "ISOYEAR" -> extract(end, part) - extract(start, part);
      case "QUARTER" -> ChronoUnit.MONTHS.between(from, to) / 3;
      case "MONTH" -> ChronoUnit.MONTHS.between(from, to);
      case "DAY" -> ChronoUnit.DAYS.between(from, to);
      default -> CLOCK_UNITS.getOrDefault(part, ChronoUnit.WEEKS).between(from, to);
    };
  }

  static LocalDate lastDay(LocalDateTime time, String part) {
    LocalDateTime start = truncate(time, part);
    LocalDateTime next =
        switch (part) {
          case "YEAR", "QUARTER", "MONTH" -> add(start, 1, part);
          case "ISOYEAR" -> truncate(start.plusWeeks(54), part);
          default -> start.with(TemporalAdjusters.next(weekStart(part)));
        };
    return next.toLocalDate().minusDays(1);
  }

  static long extract(LocalDateTime time, String part) {
    return switch (part) {
      case "MICROSECOND" -> time.getNano() / 1000;
      case "MILLISECOND" -> time.getNano() / 1_000_000;
      case "SECOND" -> time.getSecond();
      case "MINUTE" -> time.getMinute();
      case "HOUR" -> time.getHour();
      case "DAYOFWEEK" -> time.getDayOfWeek().getValue() % 7 + 1;
      case "DAY" -> time.getDayOfMonth();
      case "DAYOFYEAR" -> time.getDayOfYear();
      case "ISOWEEK" -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case "MONTH" -> time.getMonthValue();
      case "QUARTER" -> time.get(IsoFields.QUARTER_OF_YEAR);
      case "YEAR" -> time.getYear();
      case "ISOYEAR" -> time.get(IsoFields.WEEK_BASED_YEAR);
      default ->
          (time.getDayOfYear()
                  + 6
                  - Math.floorMod(time.getDayOfWeek().getValue() - weekStart(part).getValue(), 7))
              / 7;
    };
  }

  private static DayOfWeek weekStart(String part) {
    if (part.startsWith("WEEK(")) {
      return DayOfWeek.valueOf(part.substring("WEEK(".length(), part.length() - 1));
    }
    return switch (part) {
      case "WEEK" -> DayOfWeek.SUNDAY;
      case "ISOWEEK" -> DayOfWeek.MONDAY;
      default -> throw unsupported(part);
    };
  }

  static ApiException unsupported(String part) {
    return invalidQuery("The " + part + " date part is not supported here");
  }
}

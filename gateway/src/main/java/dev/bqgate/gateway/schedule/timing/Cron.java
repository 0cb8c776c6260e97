package dev.bqgate.gateway.schedule.timing;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Five-field cron. db-scheduler's own drops a run that falls in the hour that a clock skips. */
final class Cron {
  private static final Pattern PART =
      Pattern.compile("(?:\\*|(\\w{1,9})(?:-(\\w{1,9}))?)(?:/(\\d{1,2}))?");
  private static final Map<String, String> SHORTHAND =
      Map.of(
          "@hourly",
          "0 * * * *",
          "@daily",
          "0 0 * * *",
          "@weekly",
          "0 0 * * 0",
          "@monthly",
          "0 0 1 * *",
          "@yearly",
          "0 0 1 1 *");

  private Cron() {}

  static Timing parse(String text, ZoneId zone) {
    String[] fields = SHORTHAND.getOrDefault(text, text).split(" ", -1);
    if (fields.length != 5) {
      throw new IllegalArgumentException(
          "expected five cron fields ('10 0 * * *'), '@daily', words such as 'every 6 hours' or 'every mon,fri 09:00', or 'on demand'");
    }
    BitSet minutes = field(fields[0], "minute", 0, 59, Cron::noName);
    BitSet hours = field(fields[1], "hour", 0, 23, Cron::noName);
    BitSet dates = field(fields[2], "day of the month", 1, 31, Cron::noName);
    BitSet months = field(fields[3], "month", 1, 12, name -> CalendarNames.month(name).getValue());
    BitSet weekdays =
        field(fields[4], "weekday", 0, 7, name -> CalendarNames.weekday(name).getValue() % 7);
    weekdays.set(7, weekdays.get(0) || weekdays.get(7));
    // As in every cron: where both day fields are restricted, either may match.
    boolean either = !fields[2].startsWith("*") && !fields[4].startsWith("*");
    Predicate<LocalDate> byDate = day -> dates.get(day.getDayOfMonth());
    Predicate<LocalDate> byWeekday = day -> weekdays.get(day.getDayOfWeek().getValue());
    return new ClockTimes(
        (either ? byDate.or(byWeekday) : byDate.and(byWeekday))
            .and(day -> months.get(day.getMonthValue())),
        hours.stream()
            .boxed()
            .flatMap(hour -> minutes.stream().mapToObj(minute -> LocalTime.of(hour, minute)))
            .toList(),
        zone);
  }

  private static BitSet field(
      String text, String kind, int least, int most, ToIntFunction<String> names) {
    BitSet values = new BitSet();
    for (String part : text.split(",", -1)) {
      Matcher range = PART.matcher(part);
      if (!range.matches()) {
        throw new IllegalArgumentException("'" + part + "' is not a " + kind);
      }
      int from = range.group(1) == null ? least : number(range.group(1), names);
      boolean toTheEnd = range.group(1) == null || range.group(3) != null;
      int to = range.group(2) != null ? number(range.group(2), names) : toTheEnd ? most : from;
      // Sunday is both 0 and 7, so that sat-sun is a range.
      int last = to == 0 && from > 0 && most == 7 ? 7 : to;
      int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
      if (from < least || last > most || from > last || step == 0) {
        throw new IllegalArgumentException(
            "'%s' is not a %s from %d to %d".formatted(part, kind, least, most));
      }
      IntStream.iterate(from, value -> value <= last, value -> value + step).forEach(values::set);
    }
    return values;
  }

  private static int number(String text, ToIntFunction<String> names) {
    return text.matches("\\d+") ? Integer.parseInt(text) : names.applyAsInt(text);
  }

  private static int noName(String text) {
    throw new IllegalArgumentException("'" + text + "' is not a number");
  }
}

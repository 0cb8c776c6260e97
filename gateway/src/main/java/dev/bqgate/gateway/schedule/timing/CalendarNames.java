package dev.bqgate.gateway.schedule.timing;

import java.time.DayOfWeek;
import java.time.Month;
import java.util.Arrays;
import java.util.Locale;

/** Months and weekdays in English, in full or by their first three letters. */
final class CalendarNames {
  private CalendarNames() {}

  static Month month(String name) {
    return find(Month.values(), name, "month");
  }

  static DayOfWeek weekday(String name) {
    return find(DayOfWeek.values(), name, "weekday");
  }

  private static <E extends Enum<E>> E find(E[] all, String name, String kind) {
    return Arrays.stream(all)
        .filter(each -> name.length() >= 3 && each.name().toLowerCase(Locale.ROOT).startsWith(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("'" + name + "' is not a " + kind));
  }
}

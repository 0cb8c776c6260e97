package dev.bqgate.gateway.schedule.timing;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Given times of day, on the days that match. A time that a clock change skips runs when the change
 * is over, and one that it repeats runs the first time. A schedule that runs in every hour just
 * follows the clock.
 */
final class ClockTimes implements Timing {
  /** The calendar repeats its weekdays and leap days within this time. */
  private static final int YEARS_SEARCHED = 40;

  private final Predicate<LocalDate> days;
  private final NavigableSet<LocalTime> times;
  private final ZoneId zone;
  private final boolean everyHour;

  ClockTimes(Predicate<LocalDate> days, Collection<LocalTime> times, ZoneId zone) {
    this.days = days;
    this.times = new TreeSet<>(times);
    this.zone = zone;
    this.everyHour = times.stream().map(LocalTime::getHour).distinct().count() == 24;
  }

  @Override
  public Optional<Instant> after(Instant instant) {
    Optional<Instant> fixed = firstShowing(instant);
    ZoneOffsetTransition change =
        zone.getRules().nextTransition(instant.minus(Duration.ofHours(3)));
    if (!everyHour || change == null || !change.isOverlap()) {
      return fixed;
    }
    // The clock shows these times a second time, at the later offset.
    Instant from = Collections.max(List.of(instant, change.getInstant().minusNanos(1)));
    Optional<Instant> repeated =
        nextLocal(LocalDateTime.ofInstant(from, change.getOffsetAfter()))
            .filter(local -> local.isBefore(change.getDateTimeBefore()))
            .map(local -> local.toInstant(change.getOffsetAfter()));
    return Stream.concat(fixed.stream(), repeated.stream()).min(Comparator.naturalOrder());
  }

  private Optional<Instant> firstShowing(Instant after) {
    Optional<LocalDateTime> local = nextLocal(LocalDateTime.ofInstant(after, zone));
    while (local.isPresent() && !instantOf(local.get()).isAfter(after)) {
      local = nextLocal(local.get());
    }
    return local.map(this::instantOf);
  }

  private Instant instantOf(LocalDateTime local) {
    ZoneOffsetTransition change = zone.getRules().getTransition(local);
    return change != null && change.isGap() ? change.getInstant() : local.atZone(zone).toInstant();
  }

  private Optional<LocalDateTime> nextLocal(LocalDateTime after) {
    LocalDate today = after.toLocalDate();
    LocalTime later = times.higher(after.toLocalTime());
    if (later != null && days.test(today)) {
      return Optional.of(today.atTime(later));
    }
    return today
        .plusDays(1)
        .datesUntil(today.plusYears(YEARS_SEARCHED))
        .filter(days)
        .findFirst()
        .map(day -> day.atTime(times.first()));
  }
}

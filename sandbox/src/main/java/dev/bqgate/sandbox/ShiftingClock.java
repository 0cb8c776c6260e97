package dev.bqgate.sandbox;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;

/** The system's time, plus however far tests have moved it on. */
final class ShiftingClock implements InstantSource {
  private final AtomicReference<Duration> shift = new AtomicReference<>(Duration.ZERO);

  @Override
  public Instant instant() {
    return Instant.now().plus(shift.get());
  }

  Clock asClock() {
    return withZone(ZoneOffset.UTC);
  }

  void advance(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("The sandbox's time cannot go back");
    }
    shift.accumulateAndGet(time, Duration::plus);
  }
}

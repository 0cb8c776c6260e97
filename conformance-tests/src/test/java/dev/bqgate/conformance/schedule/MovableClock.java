package dev.bqgate.conformance.schedule;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Real time, from a start that the test moves. */
final class MovableClock extends Clock {
  private volatile Duration offset;

  MovableClock(String start) {
    moveTo(start);
  }

  void moveTo(String time) {
    offset = Duration.between(Instant.now(), Instant.parse(time));
  }

  void advance(Duration time) {
    moveTo(instant().plus(time).toString());
  }

  @Override
  public Instant instant() {
    return Instant.now().plus(offset);
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}

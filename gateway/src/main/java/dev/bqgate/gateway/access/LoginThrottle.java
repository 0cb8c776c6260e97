package dev.bqgate.gateway.access;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Slows password guessing. Past a few free failures, each one doubles the time for which the same
 * key must wait. A quiet spell forgives them.
 */
public final class LoginThrottle {
  private static final Duration FIRST_WAIT = Duration.ofSeconds(10);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
  private static final Duration FORGIVEN_AFTER = Duration.ofMinutes(30);
  private static final int MOST_KEYS = 50_000;

  private record Failures(int count, Instant last) {}

  private final int freeFailures;
  private final InstantSource clock;
  private final Map<String, Failures> failures = new LinkedHashMap<>();

  public LoginThrottle(int freeFailures, InstantSource clock) {
    this.freeFailures = freeFailures;
    this.clock = clock;
  }

  /** How much longer the key must wait, if it must. */
  public synchronized Optional<Duration> waitFor(String key) {
    Failures past = failures.get(key);
    if (past == null || past.count() < freeFailures) {
      return Optional.empty();
    }
    Duration wait = FIRST_WAIT.multipliedBy(1L << Math.min(past.count() - freeFailures, 10));
    Instant until = past.last().plus(wait.compareTo(LONGEST_WAIT) < 0 ? wait : LONGEST_WAIT);
    Instant now = clock.instant();
    return now.isBefore(until) ? Optional.of(Duration.between(now, until)) : Optional.empty();
  }

  public synchronized void failed(String key) {
    Instant now = clock.instant();
    Failures past = failures.remove(key);
    boolean recent = past != null && now.isBefore(past.last().plus(FORGIVEN_AFTER));
    failures.put(key, new Failures(past != null && recent ? past.count() + 1 : 1, now));
    if (failures.size() > MOST_KEYS) {
      failures.remove(failures.keySet().iterator().next());
    }
  }

  public synchronized void forgive(String key) {
    failures.remove(key);
  }
}

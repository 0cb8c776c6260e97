package dev.bqgate.gateway.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LoginThrottleTest {
  private Instant now = Instant.EPOCH;
  private final LoginThrottle throttle = new LoginThrottle(2, () -> now);

  @Test
  void theWaitStartsAfterTheFreeFailuresAndDoublesUpToALimit() {
    throttle.failed("a");
    assertThat(throttle.waitFor("a")).isEmpty();
    throttle.failed("a");
    assertThat(throttle.waitFor("a")).contains(Duration.ofSeconds(10));
    assertThat(throttle.waitFor("b")).isEmpty();

    now = now.plusSeconds(10);
    assertThat(throttle.waitFor("a")).isEmpty();
    throttle.failed("a");
    assertThat(throttle.waitFor("a")).contains(Duration.ofSeconds(20));

    for (int i = 0; i < 100; i++) {
      throttle.failed("a");
    }
    assertThat(throttle.waitFor("a")).contains(Duration.ofMinutes(10));
  }

  @Test
  void aQuietSpellForgives() {
    throttle.failed("a");
    throttle.failed("a");
    now = now.plus(Duration.ofHours(1));
    throttle.failed("a");

    assertThat(throttle.waitFor("a")).isEmpty();
  }
}

package dev.bqgate.driver.bigquery.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class RateLimitTest {
  @Test
  void eachMethodGetsItsCallsASecond() {
    RateLimit limit = new RateLimit();
    for (int call = 0; call < 3 * RateLimit.CALLS_PER_SECOND; call++) {
      assertThat(limit.reserve("tables.get", 0)).hasSeconds(call / RateLimit.CALLS_PER_SECOND);
    }
    assertThat(limit.reserve("tables.list", 0)).isZero();
    assertThat(limit.reserve("tables.get", Duration.ofSeconds(3).toNanos())).isZero();
  }
}

package dev.bqgate.gateway.transfer.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoadPaceTest {
  private long now = -1;
  private final LoadPace pace = new LoadPace(false, () -> now);

  @Test
  void atMostFiveJobsStartInTenSeconds() {
    assertThat(IntStream.range(0, 11).mapToLong(job -> pace.book().toSeconds()))
        .containsExactly(0L, 0L, 0L, 0L, 0L, 10L, 10L, 10L, 10L, 10L, 20L);
  }

  @Test
  void aBatchEverySecondStaysInsideTheDaysQuota() {
    int jobs = 0;
    for (int second = 0; second < Duration.ofDays(1).toSeconds(); second++) {
      jobs += pace.tryTakeFromDay() ? 1 : 0;
      now += Duration.ofSeconds(1).toNanos();
    }
    assertThat(jobs).isBetween(1490, 1500);
  }
}

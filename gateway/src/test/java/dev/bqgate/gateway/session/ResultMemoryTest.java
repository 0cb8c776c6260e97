package dev.bqgate.gateway.session;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Result;
import dev.bqgate.driver.backend.Statistics;
import dev.bqgate.driver.batch.BatchStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResultMemoryTest {
  private static ResultMemory.Share open(ResultMemory memory, long rows) throws SQLException {
    ResultMemory.Share share = memory.claim(new Cancellation());
    share.fit(
        new Result.Rows(
            BatchStream.of(List.of(Field.of("n", SqlType.INT64)), List.of()),
            new Statistics(null, null, null, null, rows, null, null, false)));
    return share;
  }

  @Test
  void largeResultsFillItAndSmallOnesDoNot() throws SQLException {
    ResultMemory memory = new ResultMemory(3 * ResultMemory.LARGE_RESULT, Duration.ZERO);
    for (int i = 0; i < 1000; i++) {
      open(memory, 10);
    }
    ResultMemory.Share first = open(memory, 1_000_000);
    open(memory, Long.MAX_VALUE);

    assertThatThrownBy(() -> open(memory, 1)).hasMessageContaining("open results");

    first.release();
    open(memory, 1_000_000);
  }

  @Test
  void aQueuedQueryCanBeCancelled() throws SQLException {
    ResultMemory memory = new ResultMemory(0, Duration.ofDays(1));
    open(memory, 1_000_000);
    Cancellation cancellation = new Cancellation();
    new Thread(cancellation::cancel).start();

    assertThatThrownBy(() -> memory.claim(cancellation)).hasMessageContaining("cancelled");
  }
}

package dev.bqgate.gateway.attach;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class H2TurnsTest {
  @Test
  void aWriteWaitsForAnotherConnectionsTurn() throws Exception {
    try (Connection first = DriverManager.getConnection("jdbc:h2:mem:turns");
        Connection second = H2Turns.taking(DriverManager.getConnection("jdbc:h2:mem:turns"));
        Statement reader = first.createStatement();
        Statement writer = second.createStatement()) {
      writer.execute("CREATE TABLE t (n INT)");
      FutureTask<Integer> insert =
          new FutureTask<>(() -> writer.executeUpdate("INSERT INTO t VALUES (1)"));
      Thread thread = new Thread(insert);

      H2Turns.Turn turn = H2Turns.hold(first);
      try (turn) {
        thread.start();
        while (!insert.isDone() && LockSupport.getBlocker(thread) == null) {
          Thread.onSpinWait();
        }
        assertThat(reader.executeQuery("SELECT * FROM t").next()).isFalse();
      }

      assertThat(insert.get()).isEqualTo(1);
    }
  }
}

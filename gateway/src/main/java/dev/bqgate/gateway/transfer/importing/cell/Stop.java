package dev.bqgate.gateway.transfer.importing.cell;

import dev.bqgate.driver.backend.Cancellation;
import java.sql.SQLException;
import org.slf4j.LoggerFactory;

/** Asks a database to stop the statement that it is running. */
@FunctionalInterface
public interface Stop {
  void run() throws SQLException;

  static Cancellation.Registration onCancel(Cancellation cancellation, Stop stop) {
    return cancellation.onCancel(
        () -> {
          try {
            stop.run();
          } catch (SQLException e) {
            LoggerFactory.getLogger(Stop.class).debug("The run stops after the statement", e);
          }
        });
  }
}

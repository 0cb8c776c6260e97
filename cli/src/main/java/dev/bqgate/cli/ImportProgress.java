package dev.bqgate.cli;

import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.option.Settings;
import dev.bqgate.gateway.transfer.importing.table.TargetName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Locale;

/** Shows on standard error what {@code bqgate.runs} says of the run into a target. */
final class ImportProgress implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(500);
  private static final String RUNNING =
      "SELECT target, progress, rows_read FROM bqgate.runs WHERE status = 'running'"
          + " AND procedure_name LIKE 'import%' AND progress IS NOT NULL";
  private static final String CLEAR_LINE = "\r\033[K";

  private final Settings settings;
  private final TargetName target;
  private final Cancellation stop = new Cancellation();
  private String shown = "";

  ImportProgress(Settings settings, TargetName target) {
    this.settings = settings;
    this.target = target;
  }

  void start() {
    Background.execute(
        () -> {
          try (Connection connection = ConnectionOptions.connect(settings)) {
            while (true) {
              Background.sleep(PAUSE, stop);
              poll(connection);
            }
          } catch (SQLException e) {
            // It was stopped, or else the import itself reports what is wrong.
          }
        });
  }

  private void poll(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet runs = statement.executeQuery(RUNNING)) {
      while (runs.next()) {
        TargetName running = TargetName.parse(runs.getString(1));
        if (running.database().equalsIgnoreCase(target.database())
            && running.table().equalsIgnoreCase(target.table())) {
          show(
              String.format(
                  Locale.ROOT,
                  "%s: %s, %,d rows read",
                  running,
                  runs.getString(2),
                  runs.getLong(3)));
        }
      }
    }
  }

  private synchronized void show(String line) {
    if (!stop.isCancelled() && !line.equals(shown)) {
      System.err.print(Terminal.isPresent() ? CLEAR_LINE + line : line + System.lineSeparator());
      shown = line;
    }
  }

  @Override
  public synchronized void close() {
    if (!stop.isCancelled() && !shown.isEmpty() && Terminal.isPresent()) {
      System.err.print(CLEAR_LINE);
    }
    stop.cancel();
  }
}

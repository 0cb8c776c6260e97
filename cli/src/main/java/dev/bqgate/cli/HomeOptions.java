package dev.bqgate.cli;

import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.option.Settings;
import dev.bqgate.gateway.config.Home;
import java.nio.file.Path;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which gateway to open in this process. */
final class HomeOptions {
  @Option(
      names = "--home",
      paramLabel = "DIR",
      description = "The gateway's folder. Default: ~/.bqgate.")
  private @Nullable Path home;

  @Option(
      names = "--bigquery",
      paramLabel = "URL",
      description = "BigQuery's JDBC URL. Its settings replace those in bqgate.yml.")
  private @Nullable String bigQuery;

  boolean isGiven() {
    return home != null || bigQuery != null;
  }

  Path home() {
    return home != null ? home : Home.defaultDirectory();
  }

  Settings bigQuery() throws SQLException {
    Settings settings = bigQuery == null ? Settings.defaults() : Settings.parse(bigQuery);
    if (settings.mode() != Settings.Mode.DIRECT) {
      throw SqlState.INVALID_ARGUMENT.error(
          "--bigquery takes a jdbc:bigquery: or jdbc:bqgate:direct: URL.");
    }
    return settings;
  }
}

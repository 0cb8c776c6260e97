package dev.bqgate.conformance.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.conformance.support.Scratch;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.sandbox.Sandbox;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Scenario;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** It moves the clock, so it has a sandbox of its own. */
class AppendsTest {
  private static final String CALL =
      "CALL bqgate.import_table('d.events', 'local.events', incremental => 'appends')";

  @Test
  void takesASnapshotAndThenFollowsTheChangeHistoryUntilThatExpires() throws SQLException {
    try (Sandbox sandbox = Sandbox.start();
        Scenario scenario = sandbox.scenario();
        Connection gateway =
            DriverManager.getConnection(
                sandbox.jdbcUrl().replace("direct:", "embedded:;Home=" + Scratch.folder()))) {
      sandbox.execute("CREATE SCHEMA d");
      sandbox.execute("CREATE TABLE d.events AS SELECT * FROM UNNEST([1, 2]) AS id");
      scenario
          .once(Call.CREATE_READ_SESSION)
          .run(() -> sandbox.execute("INSERT d.events VALUES (3)"));
      assertThat(Sql.row(gateway, CALL)).containsEntry("rows_written", "2");
      sandbox.execute("INSERT d.events VALUES (1)");

      assertThat(Sql.row(gateway, CALL)).containsEntry("rows_written", "2");
      assertThat(Sql.row(gateway, CALL)).containsEntry("rows_written", "0");
      assertThat(Sql.rows(gateway, "SELECT * FROM local.events ORDER BY id"))
          .containsExactly(List.of("1"), List.of("1"), List.of("2"), List.of("3"));

      sandbox.advanceTime(Duration.ofDays(8));
      assertThatThrownBy(() -> Sql.row(gateway, CALL))
          .hasMessageContainingAll("change history", "expired", "reset_watermark");
    }
  }
}

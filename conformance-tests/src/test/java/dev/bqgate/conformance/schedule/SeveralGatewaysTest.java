package dev.bqgate.conformance.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.Postgres;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.conformance.support.TestGateway;
import dev.bqgate.sandbox.Sandbox;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Gate;
import dev.bqgate.sandbox.fault.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("heavy")
class SeveralGatewaysTest {
  private static final int SCHEDULES = 5;
  private static final int DAYS = 10;
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final Sandbox sandbox = Shared.sandbox();
  private final String dataset = Shared.newDataset();

  @Test
  void twoGatewaysShareFiftyTransfersAndOneTakesOverFromTheOther() throws Exception {
    String yaml = "state:\n  url: " + Postgres.shared().newDatabase() + "\n";
    Path doomedHome = TestGateway.newHome(yaml);
    Path survivorHome = TestGateway.newHome(yaml);
    try (Child doomed = serve(doomedHome);
        Connection toDoomed = connect(doomed, doomedHome);
        Scenario scenario = sandbox.scenario()) {
      for (int i = 0; i < SCHEDULES; i++) {
        createSchedule(toDoomed, i);
      }
      // BigQuery commits this gateway's third run, but the gateway never hears of it.
      Gate committed =
          scenario.once(Call.JOBS_INSERT).containing("\"copy\"").skipping(2).holdReply();
      backfill(toDoomed, 0);
      committed.awaitArrival();

      try (Child survivor = serve(survivorHome);
          Connection toSurvivor = connect(survivor, survivorHome)) {
        for (int i = 1; i < SCHEDULES; i++) {
          backfill(toSurvivor, i);
        }
        await()
            .atMost(PATIENCE)
            .until(() -> Sql.rows(toSurvivor, "SELECT run_id FROM bqgate.runs").size() > 15);
        doomed.signal("KILL");
        committed.release();
        assertEveryFileLandsOnce(toSurvivor);
      }
    }
  }

  private void assertEveryFileLandsOnce(Connection gateway) throws SQLException {
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(
            () -> {
              assertThat(Sql.value(gateway, "SELECT SUM(queued_runs) FROM bqgate.schedules"))
                  .isEqualTo("0");
              assertThat(Sql.rows(gateway, "SELECT * FROM bqgate.runs WHERE status = 'running'"))
                  .isEmpty();
            });
    for (int i = 0; i < SCHEDULES; i++) {
      assertThat(sandbox.query("SELECT n FROM %s.t%d ORDER BY n".formatted(dataset, i)))
          .isEqualTo(LongStream.range(0, DAYS * 2).mapToObj(List::of).toList());
    }
    assertThat(
            Sql.rows(
                gateway,
                "SELECT DISTINCT schedule, run_time FROM bqgate.runs WHERE status = 'succeeded'"))
        .hasSize(SCHEDULES * DAYS);
  }

  private void createSchedule(Connection connection, int index) throws SQLException {
    sandbox.execute("CREATE TABLE %s.t%d (n INT64)".formatted(dataset, index));
    for (int day = 0; day < DAYS; day++) {
      String rows = "{\"n\": %d}\n{\"n\": %d}\n".formatted(day * 2, day * 2 + 1);
      sandbox
          .objects()
          .put(
              Sandbox.BUCKET,
              "%s/%d/202601%02d/rows.json".formatted(dataset, index, day + 1),
              rows.getBytes(UTF_8));
    }
    String transfer =
        "CALL bqgate.transfer('gs://sandbox/%s/%d/{run_date}/*.json', '%s.t%d')"
            .formatted(dataset, index, dataset, index);
    Sql.row(
        connection,
        "CALL bqgate.create_schedule(?, '@daily', ?, start_time => '2100-01-01')",
        "s" + index,
        transfer);
  }

  private static void backfill(Connection connection, int index) throws SQLException {
    Sql.row(
        connection,
        "CALL bqgate.backfill(?, '2026-01-01', ?)",
        "s" + index,
        "2026-01-" + (DAYS + 1));
  }

  private Child serve(Path home) throws IOException {
    return Command.bqgate(
            "serve", "--home", home.toString(), "--port", "0", "--bigquery", sandbox.jdbcUrl())
        .start();
  }

  private static Connection connect(Child gateway, Path home) throws IOException, SQLException {
    String url = gateway.awaitLine("driver: ");
    return DriverManager.getConnection(
        url, "admin", Files.readString(home.resolve("admin.password")).strip());
  }
}

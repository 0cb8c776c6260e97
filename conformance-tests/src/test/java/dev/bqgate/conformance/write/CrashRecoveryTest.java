package dev.bqgate.conformance.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.conformance.support.TestGateway;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Gate;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills a real process at the moments that matter, and then runs the same call on its home. */
@Tag("heavy")
class CrashRecoveryTest extends WriteFixture {
  private static final String EXPORT =
      "CALL bqgate.export_query(connection => 'local', query => 'SELECT X AS id FROM SYSTEM_RANGE(1, 3)',"
          + " target => '$.t', incremental_columns => 'id', gcs_bucket => 'sandbox/$/')";

  @TempDir Path home;

  @Test
  void anExportThatDiedAfterItsCommitIsFinishedAndNotRepeated() throws Exception {
    killAt(scenario.once(Call.JOBS_INSERT).containing("\"copy\"").holdReply(), EXPORT);

    assertThat(again(EXPORT)).containsEntry("rows_written", "0");

    assertThat(runs()).containsExactly(List.of("succeeded", "3"), List.of("succeeded", "0"));
    assertThat(rows()).containsExactly("1", "2", "3");
    assertThat(objects()).isEmpty();
  }

  @Test
  void aCommitThatIsStillOnItsWayCannotLandLater() throws Exception {
    Gate commit = scenario.once(Call.JOBS_INSERT).containing("\"copy\"").hold();
    killAt(commit, EXPORT);
    String delayed =
        scenario.requests(Call.JOBS_INSERT).get(1).json().at("/jobReference/jobId").asText();

    assertThat(again(EXPORT)).containsEntry("rows_written", "3");
    commit.release();

    assertThat(scenario.requests(Call.JOBS_INSERT))
        .anyMatch(job -> job.contains(delayed) && job.contains("gave this write up"));
    assertThat(runs()).containsExactly(List.of("failed", "0"), List.of("succeeded", "3"));
    assertThat(rows()).containsExactly("1", "2", "3");
    assertThat(objects()).isEmpty();
  }

  @Test
  void aTransferThatDiedAfterItsCommitDeletesItsFilesWithoutLoadingThemAgain() throws Exception {
    execute("CREATE TABLE $.t (id INT64)");
    putObject("a.csv", "1\n");
    String transfer =
        "CALL bqgate.transfer(source => 'gs://sandbox/$/*', target => '$.t', delete_source_files => true)";
    killAt(scenario.once(Call.JOBS_INSERT).holdReply(), transfer);

    assertThat(again(transfer)).containsEntry("files", "0");

    assertThat(rows()).containsExactly("1");
    assertThat(objects()).isEmpty();
  }

  @Test
  void aGatewayThatStartsCleansUpWithoutBeingCalled() throws Exception {
    killAt(scenario.once(Call.JOBS_INSERT).holdReply(), EXPORT);

    Gate lastStep = scenario.once(Call.OBJECTS_DELETE).holdReply();

    try (TestGateway restarted = TestGateway.start(home, Clock.systemUTC());
        Connection client = restarted.connect()) {
      lastStep.awaitArrival();
      assertThat(Sql.column(client, "SELECT status FROM bqgate.runs")).containsExactly("failed");
    }
    assertThat(objects()).isEmpty();
  }

  private void killAt(Gate moment, String call) throws Exception {
    try (Child child =
        Command.bqgate(
                "query", "--home", home.toString(), "--bigquery", sandbox.jdbcUrl(), expand(call))
            .start()) {
      moment.awaitArrival();
      child.process().destroyForcibly().waitFor();
    }
  }

  private Map<String, String> again(String call) throws SQLException {
    try (Connection restarted = restart()) {
      return Sql.row(restarted, expand(call));
    }
  }

  private List<List<String>> runs() throws SQLException {
    try (Connection restarted = restart()) {
      return Sql.rows(
          restarted, "SELECT status, rows_written FROM bqgate.runs ORDER BY started_at");
    }
  }

  private Connection restart() throws SQLException {
    return DriverManager.getConnection(Shared.embeddedUrl(home));
  }
}

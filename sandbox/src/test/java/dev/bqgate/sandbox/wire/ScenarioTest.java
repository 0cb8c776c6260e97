package dev.bqgate.sandbox.wire;

import static dev.bqgate.sandbox.wire.Clients.PROJECT;
import static dev.bqgate.sandbox.wire.Clients.SANDBOX;
import static dev.bqgate.sandbox.wire.Clients.awaitJob;
import static dev.bqgate.sandbox.wire.Clients.get;
import static dev.bqgate.sandbox.wire.Clients.newDataset;
import static dev.bqgate.sandbox.wire.Clients.post;
import static dev.bqgate.sandbox.wire.Clients.query;
import static dev.bqgate.sandbox.wire.Clients.reason;
import static dev.bqgate.sandbox.wire.Clients.runJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Gate;
import dev.bqgate.sandbox.fault.Scenario;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScenarioTest {
  @AutoClose private final Scenario scenario = SANDBOX.scenario();
  private final String table = newDataset() + ".t";
  private final String insert = "INSERT " + table + " VALUES (1)";

  @BeforeEach
  void createTable() {
    SANDBOX.execute("CREATE TABLE " + table + " (id INT64)");
  }

  @Test
  void aRuleHitsOnlyTheRequestsThatItPicks() {
    scenario
        .times(2, Call.JOBS_QUERY)
        .containing("SELECT 2")
        .skipping(1)
        .fail(403, "rateLimitExceeded");

    assertThat(Stream.of(2, 1, 2, 2, 2).map(n -> reason(query("SELECT " + n, ""))))
        .containsExactly("", "", "rateLimitExceeded", "rateLimitExceeded", "");
    assertThat(scenario.faultsInjected()).isEqualTo(2);
    assertThat(scenario.calls()).hasSize(5).containsOnly(Call.JOBS_QUERY);
    assertThat(scenario.queries()).containsExactly("SELECT 2", "SELECT 1", "SELECT 2");
  }

  @Test
  void closingEndsFaultsAndLogging() {
    scenario.always().deny("bigquery.jobs.create");
    assertThat(query("SELECT 1", "").at("/error/message").asText())
        .contains("bigquery.jobs.create");

    scenario.close();

    assertThat(reason(query("SELECT 1", ""))).isEmpty();
    assertThat(scenario.requests()).hasSize(1);
  }

  @Test
  void workIsDoneThoughItsReplyIsLostCutOrAnError() {
    scenario.once(Call.JOBS_QUERY).loseReply();
    assertThatThrownBy(() -> query(insert, "")).isInstanceOf(UncheckedIOException.class);
    scenario.once(Call.JOBS_QUERY).cutReply();
    assertThatThrownBy(() -> query(insert, "")).isInstanceOf(UncheckedIOException.class);
    scenario.once(Call.JOBS_QUERY).failAfterWork(503, "backendError");
    assertThat(reason(query(insert, ""))).isEqualTo("backendError");

    assertThat(rows()).hasSize(3);
  }

  @Test
  void aHeldRequestWaitsForItsRelease() throws InterruptedException {
    Gate gate = scenario.once(Call.JOBS_QUERY).hold();
    CompletableFuture<JsonNode> reply = CompletableFuture.supplyAsync(() -> query(insert, ""));

    assertThat(gate.awaitArrival().json().get("query").asText()).isEqualTo(insert);
    assertThat(rows()).isEmpty();
    gate.release();

    assertThat(reply.join().get("numDmlAffectedRows").asText()).isEqualTo("1");
  }

  @Test
  void aHeldJobRunsUntilReleased() {
    Gate gate = scenario.once(Call.JOB_RUN).hold();

    JsonNode first = query(insert, "\"timeoutMs\":1");
    assertThat(first.get("jobComplete").asBoolean()).isFalse();
    gate.release();

    assertThat(
            get(PROJECT
                    + "/queries/"
                    + first.at("/jobReference/jobId").asText()
                    + "?timeoutMs=100000")
                .get("jobComplete")
                .asBoolean())
        .isTrue();
    assertThat(rows()).hasSize(1);
  }

  @Test
  void aCancelledJobChangesNothing() {
    scenario.once(Call.JOB_RUN).delay(Duration.ofHours(1));
    String id = query(insert, "\"timeoutMs\":1").at("/jobReference/jobId").asText();

    JsonNode job = awaitJob(post(PROJECT + "/jobs/" + id + "/cancel", "").get("job"));

    assertThat(reason(job)).isEqualTo("stopped");
    assertThat(get(PROJECT + "/queries/" + id).at("/error/code").asInt()).isEqualTo(499);
    assertThat(rows()).isEmpty();
  }

  @Test
  void aJobStopsAtItsTimeout() {
    scenario.once(Call.JOB_RUN).hold();

    assertThat(query(insert, "\"jobTimeoutMs\":\"1\"").at("/error/message").asText())
        .contains("Job timed out after");
  }

  @Test
  void aJobCanBeAcceptedAndThenFail() {
    scenario.once(Call.JOB_RUN).fail(400, "jobBackendError");

    JsonNode job = runJob("{\"query\":{\"query\":\"" + insert + "\",\"useLegacySql\":false}}");

    assertThat(job.at("/status/errorResult/reason").asText()).isEqualTo("jobBackendError");
    assertThat(rows()).isEmpty();
  }

  @Test
  void aPageCanBeShortOrFalselyTheLast() {
    String five = "SELECT * FROM UNNEST([1, 2, 3, 4, 5])";
    scenario.once(Call.JOBS_QUERY).shortPages(2);
    JsonNode cut = query(five, "");
    scenario.once(Call.JOBS_QUERY).endEarly(3);
    JsonNode ended = query(five, "");

    assertThat(List.of(cut.get("rows").size(), cut.has("pageToken"))).containsExactly(2, true);
    assertThat(
            List.of(
                ended.get("rows").size(), ended.has("pageToken"), ended.get("totalRows").asText()))
        .containsExactly(3, false, "5");
  }

  private List<List<Object>> rows() {
    return SANDBOX.query("SELECT * FROM " + table);
  }
}

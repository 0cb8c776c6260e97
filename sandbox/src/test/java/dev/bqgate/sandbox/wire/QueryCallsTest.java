package dev.bqgate.sandbox.wire;

import static dev.bqgate.sandbox.wire.Clients.BIGQUERY;
import static dev.bqgate.sandbox.wire.Clients.PROJECT;
import static dev.bqgate.sandbox.wire.Clients.SANDBOX;
import static dev.bqgate.sandbox.wire.Clients.get;
import static dev.bqgate.sandbox.wire.Clients.newDataset;
import static dev.bqgate.sandbox.wire.Clients.post;
import static dev.bqgate.sandbox.wire.Clients.query;
import static dev.bqgate.sandbox.wire.Clients.reason;
import static dev.bqgate.sandbox.wire.Clients.runJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.cloud.bigquery.BigQuery.JobListOption;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.FieldValueList;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatistics.QueryStatistics;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.QueryParameterValue;
import com.google.cloud.bigquery.TableId;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Limit;
import dev.bqgate.sandbox.fault.Scenario;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class QueryCallsTest {
  private static final String THOUSAND =
      "SELECT n FROM UNNEST(GENERATE_ARRAY(1, 1000)) AS n ORDER BY n";
  private static final String OPTIONAL = "\"jobCreationMode\":\"JOB_CREATION_OPTIONAL\"";

  private final String dataset = newDataset();

  @Test
  void sendsEveryTypeInItsWireForm() {
    EveryType.create(dataset + ".t");

    JsonNode rows = query("SELECT * FROM " + dataset + ".t ORDER BY i DESC", "").get("rows");

    assertThat(
            rows.at("/0/f")
                .valueStream()
                .map(
                    cell ->
                        cell.get("v").isTextual()
                            ? cell.get("v").asText()
                            : cell.get("v").toString()))
        .containsExactly(
            "-9223372036854775808",
            "-Infinity",
            "true",
            "-99999999999999999999999999999.999999999",
            EveryType.BIG,
            "<東京>, \"x\"\n",
            "AP9c",
            "0001-01-01",
            "23:59:59.654321",
            "2024-03-10T02:30:00.000001",
            "-0.5",
            "{\"a\":[1,null]}",
            "POINT(1 2)",
            "1-2 -3 0:0:4.000001",
            "[2020-01-01, UNBOUNDED)",
            "[{\"v\":{\"f\":[{\"v\":\"bolt\"},{\"v\":null}]}},{\"v\":{\"f\":[{\"v\":\"\"},{\"v\":\"2024-02-29\"}]}}]",
            "{\"f\":[{\"v\":null},{\"v\":\"1999-12-31\"}]}");
    assertThat(rows.at("/1/f").valueStream().map(cell -> cell.get("v").toString()))
        .containsOnly("null", "[]");
    assertThat(
            query(
                    "SELECT MAX(ts) FROM " + dataset + ".t",
                    "\"formatOptions\":{\"useInt64Timestamp\":true}")
                .at("/rows/0/f/0/v")
                .asText())
        .isEqualTo("-500000");
  }

  @Test
  void googlesClientReadsAllPages() throws InterruptedException {
    try (Scenario scenario = SANDBOX.scenario().limit(Limit.PAGE_BYTES, 2_000)) {
      Iterable<FieldValueList> rows =
          BIGQUERY.query(QueryJobConfiguration.of(THOUSAND)).iterateAll();

      assertThat(rows)
          .extracting(row -> row.get(0).getLongValue())
          .isEqualTo(LongStream.rangeClosed(1, 1000).boxed().toList());
      assertThat(scenario.requests()).hasSizeGreaterThan(5);
    }
  }

  @Test
  void bindsParameters() throws InterruptedException {
    QueryJobConfiguration query =
        QueryJobConfiguration.newBuilder(
                "SELECT @ids[OFFSET(1)], @part.name, @none IS NULL, UNIX_MICROS(@moment)")
            .addNamedParameter("ids", QueryParameterValue.array(new Long[] {7L, 8L}, Long.class))
            .addNamedParameter(
                "part",
                QueryParameterValue.struct(Map.of("name", QueryParameterValue.string("it's"))))
            .addNamedParameter("none", QueryParameterValue.date(null))
            .addNamedParameter("moment", QueryParameterValue.timestamp(1_000_001L))
            .build();

    assertThat(BIGQUERY.query(query).getValues().iterator().next())
        .extracting(value -> value.getStringValue())
        .containsExactly("8", "it's", "true", "1000001");
  }

  @Test
  void aDryRunInfersParametersAndChangesNothing() {
    SANDBOX.execute("CREATE TABLE " + dataset + ".t (id INT64, day DATE)");

    JsonNode job =
        runJob(
            """
            {"dryRun":true,"query":{"query":"INSERT %s.t VALUES (?, ?)","useLegacySql":false,"parameterMode":"POSITIONAL"}}"""
                .formatted(dataset));

    assertThat(job.at("/statistics/query/undeclaredQueryParameters").findValuesAsText("type"))
        .containsExactly("INT64", "DATE");
    assertThat(job.get("jobReference").has("jobId")).isFalse();
    assertThat(SANDBOX.query("SELECT * FROM " + dataset + ".t")).isEmpty();
  }

  @Test
  void errorsCarryReasonAndPosition() {
    assertThatThrownBy(() -> BIGQUERY.query(QueryJobConfiguration.of("SELECT nothing")))
        .isInstanceOfSatisfying(
            BigQueryException.class, e -> assertThat(e.getReason()).isEqualTo("invalidQuery"))
        .hasMessageContaining("[1:8]");
    assertThat(
            reason(
                runJob(
                    "{\"query\":{\"query\":\"SELECT * FROM "
                        + dataset
                        + ".gone\",\"useLegacySql\":false}}")))
        .isEqualTo("notFound");
    assertThat(reason(query("SELECT 1", "\"labels\":{\"Upper\":\"x\"}"))).isEqualTo("invalid");
    assertThat(reason(query("SELECT 1", "\"labels\":{\"city\":\"東京\"}"))).isEmpty();
    assertThat(reason(post(PROJECT + "/queries", "{\"query\":"))).isEqualTo("parseError");
    assertThat(reason(query("SELECT 1" + " ".repeat(1 << 20), ""))).isEqualTo("invalid");
  }

  @Test
  void legacySqlIsTheDefaultAndIsRefused() {
    assertThat(reason(post(PROJECT + "/queries", "{\"query\":\"SELECT 1\"}")))
        .isEqualTo("notImplemented");
    assertThat(reason(post(PROJECT + "/queries", "{\"query\":\"#standardSQL\\nSELECT 1\"}")))
        .isEmpty();
  }

  @Test
  void aJobIdCanBeUsedOnce() {
    String job =
        "{\"jobReference\":{\"jobId\":\""
            + dataset
            + "\"},\"configuration\":{\"query\":{\"query\":\"SELECT 1\",\"useLegacySql\":false}}}";

    assertThat(reason(post(PROJECT + "/jobs", job))).isEmpty();
    assertThat(post(PROJECT + "/jobs", job).at("/error/message").asText())
        .isEqualTo("Already Exists: Job sandbox:US." + dataset);
  }

  @Test
  void aRepeatedRequestIdRunsNothingTwice() {
    SANDBOX.execute("CREATE TABLE " + dataset + ".t (id INT64)");
    String insert = "INSERT " + dataset + ".t VALUES (1)";
    String requestId = "\"requestId\":\"" + dataset + "\"";

    JsonNode first = query(insert, requestId);

    assertThat(query(insert, requestId).get("jobReference")).isEqualTo(first.get("jobReference"));
    assertThat(reason(query(insert, requestId + "," + OPTIONAL))).isEqualTo("duplicate");
    assertThat(first.at("/dmlStats/insertedRowCount").asText()).isEqualTo("1");
    assertThat(SANDBOX.query("SELECT * FROM " + dataset + ".t")).hasSize(1);
  }

  @Test
  void onlyAShortReadRunsWithoutAJob() {
    assertThat(query("SELECT 1", OPTIONAL).fieldNames())
        .toIterable()
        .contains("queryId", "rows")
        .doesNotContain("jobReference");
    assertThat(query(THOUSAND, "\"maxResults\":10," + OPTIONAL).has("jobReference")).isTrue();
  }

  @Test
  void aJobOutsideUsAndEuIsFoundOnlyWithItsLocation() {
    SANDBOX.execute(
        "CREATE SCHEMA %1$s_asia OPTIONS (location = 'asia-northeast1'); CREATE TABLE %1$s_asia.t (id INT64)"
            .formatted(dataset));
    String sql = "SELECT * FROM " + dataset + "_asia.t";

    String job = PROJECT + "/jobs/" + query(sql, "").at("/jobReference/jobId").asText();

    assertThat(
            List.of(
                reason(get(job)),
                reason(get(job + "?location=US")),
                reason(get(job + "?location=asia-northeast1"))))
        .containsExactly("notFound", "notFound", "");
    assertThat(reason(query(sql, "\"location\":\"US\""))).isEqualTo("notFound");
  }

  @Test
  void aScriptListsItsStatementsNewestFirst() throws InterruptedException {
    Job script =
        BIGQUERY
            .create(
                JobInfo.of(
                    JobId.of(),
                    QueryJobConfiguration.of(
                        "CREATE TABLE %1$s.t (id INT64); INSERT %1$s.t VALUES (1), (2); SELECT COUNT(*) FROM %1$s.t"
                            .formatted(dataset))))
            .waitFor();

    Iterable<Job> children =
        BIGQUERY.listJobs(JobListOption.parentJobId(script.getJobId().getJob())).iterateAll();

    assertThat(children)
        .extracting(child -> child.<QueryStatistics>getStatistics().getStatementType().name())
        .containsExactly("SELECT", "INSERT", "CREATE_TABLE");
    assertThat(script.getStatistics().getNumChildJobs()).isEqualTo(3);
    assertThat(
            children
                .iterator()
                .next()
                .getQueryResults()
                .getValues()
                .iterator()
                .next()
                .get(0)
                .getLongValue())
        .isEqualTo(2);
  }

  @Test
  void aSessionKeepsItsTemporaryTables() {
    String id =
        query("CREATE TEMP TABLE kept AS SELECT 5 AS n", "\"createSession\":true")
            .at("/sessionInfo/sessionId")
            .asText();
    String inSession = "\"connectionProperties\":[{\"key\":\"session_id\",\"value\":\"%s\"}]";

    assertThat(query("SELECT n FROM kept", inSession.formatted(id)).at("/rows/0/f/0/v").asText())
        .isEqualTo("5");
    assertThat(reason(query("SELECT 1", inSession.formatted("unknown")))).isEqualTo("invalid");
  }

  @Test
  void aConnectionPropertyNamesTheProjectOfTheDatasets() {
    SANDBOX.execute(
        "CREATE SCHEMA other.%1$s; CREATE TABLE other.%1$s.t AS SELECT 3 AS n".formatted(dataset));

    JsonNode reply =
        query(
            "SELECT n FROM " + dataset + ".t",
            "\"connectionProperties\":[{\"key\":\"dataset_project_id\",\"value\":\"other\"}]");

    assertThat(reply.at("/rows/0/f/0/v").asText()).isEqualTo("3");
  }

  @Test
  void theByteCapRefusesAQueryBeforeItRuns() {
    SANDBOX.execute("CREATE TABLE " + dataset + ".t AS " + THOUSAND);

    assertThat(reason(query("SELECT n FROM " + dataset + ".t", "\"maximumBytesBilled\":\"10\"")))
        .isEqualTo("bytesBilledLimitExceeded");
    assertThat(reason(query("SELECT 1", "\"maximumBytesBilled\":\"10\""))).isEmpty();
  }

  @Test
  void aResultTooLargeNeedsADestination() throws InterruptedException {
    try (Scenario scenario = SANDBOX.scenario().limit(Limit.RESPONSE_BYTES, 100)) {
      assertThat(reason(query(THOUSAND, ""))).isEqualTo("responseTooLarge");
      BIGQUERY.query(
          QueryJobConfiguration.newBuilder(THOUSAND)
              .setDestinationTable(TableId.of(dataset, "t"))
              .build());

      assertThat(SANDBOX.query("SELECT COUNT(*) FROM " + dataset + ".t"))
          .containsExactly(List.of(1000L));
      assertThat(scenario.requests(Call.JOB_RUN)).hasSize(2);
    }
  }
}

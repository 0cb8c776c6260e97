package dev.bqgate.conformance.bigquery;

import static dev.bqgate.sandbox.fault.Call.JOBS_GET_QUERY_RESULTS;
import static dev.bqgate.sandbox.fault.Call.JOBS_INSERT;
import static dev.bqgate.sandbox.fault.Call.JOBS_QUERY;
import static dev.bqgate.sandbox.fault.Call.JOB_RUN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.driver.api.JobStatistics;
import dev.bqgate.sandbox.fault.Gate;
import dev.bqgate.sandbox.fault.Request;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What a statement costs in requests, what they carry, and how BigQuery's refusals come back. */
class RequestsTest extends ScenarioTest {
  @OnEveryUrl
  void connectingCostsNoRequestAndASmallStatementOne(Access access) throws SQLException {
    given("CREATE TABLE $.t (id INT64)");
    try (Connection connection = connect(access)) {
      assertThat(connection.isValid(60)).isTrue();
      assertThat(scenario.calls()).isEmpty();
      assertThat(Sql.value(connection, "SELECT ?", "it's")).isEqualTo("it's");
      Sql.execute(connection, "INSERT INTO t VALUES (1)");
    }
    assertThat(scenario.calls()).containsExactly(JOBS_QUERY, JOBS_QUERY);
    JsonNode query = scenario.requests().get(0).json();
    assertThat(query.at("/query").asText()).isEqualTo("SELECT ?");
    assertThat(query.at("/useLegacySql").asText()).isEqualTo("false");
  }

  @OnEveryUrl
  void settingsReachTheJob(Access access) throws SQLException {
    String settings =
        ";Labels=team=data;UseQueryCache=0;MaximumBytesBilled=123456789;JobTimeout=600;Location=US;JobCreationMode=1;QueryProperties=query_label=a:b";
    try (Connection connection = connect(access, settings)) {
      Sql.execute(connection, "SELECT 1");
    }
    JsonNode query = scenario.requests(JOBS_QUERY).get(0).json();
    assertThat(
            List.of(
                "/labels/team",
                "/useQueryCache",
                "/maximumBytesBilled",
                "/jobTimeoutMs",
                "/location",
                "/jobCreationMode",
                "/connectionProperties/0/value",
                "/defaultDataset/datasetId"))
        .map(path -> query.at(path).asText())
        .containsExactly(
            "data", "false", "123456789", "600000", "US", "JOB_CREATION_REQUIRED", "a:b", dataset);
  }

  @Test
  void anotherProjectCanPay() throws SQLException {
    given("CREATE TABLE $.t AS SELECT 7 AS id");
    String key = "projects/p/locations/us/keyRings/r/cryptoKeys/k";
    try (Connection connection =
        connect(Access.DIRECT, ";JobProjectId=payer;RequestReason=audit;KMSKeyName=" + key)) {
      assertThat(Sql.value(connection, "SELECT id FROM " + dataset + ".t")).isEqualTo("7");
      assertThat(connection.getCatalog()).isEqualTo("sandbox");
    }
    Request query = scenario.requests(JOBS_QUERY).get(0);
    assertThat(query.path()).contains("/projects/payer/");
    assertThat(query.headers()).containsEntry("x-goog-request-reason", "audit");
    assertThat(query.json().at("/destinationEncryptionConfiguration/kmsKeyName").asText())
        .isEqualTo(key);
  }

  @Test
  void changingTheCatalogDoesNotChangeWhoPays() throws SQLException {
    given("CREATE TABLE $.t AS SELECT 7 AS id");
    try (Connection connection = Access.DIRECT.connect("ProjectId=payer")) {
      connection.setCatalog("sandbox");
      assertThat(Sql.value(connection, "SELECT id FROM " + dataset + ".t")).isEqualTo("7");
    }
    assertThat(scenario.requests(JOBS_QUERY).get(0).path()).contains("/projects/payer/");
  }

  @Test
  void brokenTextIsRefusedAndNotStoredAsQuestionMarks() throws SQLException {
    try (Connection connection = connect(Access.DIRECT)) {
      assertThat((Throwable) failure(() -> Sql.value(connection, "SELECT ?", "a\ud800")))
          .isInstanceOf(SQLDataException.class);
    }
    assertThat(scenario.calls()).isEmpty();
  }

  @Test
  void theRetryBudgetDoesNotLimitALongStatement() throws Exception {
    Gate running = scenario.once(JOB_RUN).hold();
    try (Connection connection = connect(Access.DIRECT, ";Timeout=1;HttpReadTimeout=4000");
        Statement statement = connection.createStatement()) {
      Future<Integer> created =
          inBackground(() -> statement.executeUpdate("CREATE TABLE t AS SELECT 1 AS id"));
      // By the first poll the statement has run for twice the budget.
      scenario.await(JOBS_GET_QUERY_RESULTS);
      running.release();
      assertThat(created.get()).isZero();
      assertThat(statement.unwrap(JobStatistics.class).statistics().statementType())
          .isEqualTo("CREATE_TABLE_AS_SELECT");
    }
    assertThat(stored("SELECT id FROM $.t")).containsExactly(1L);
  }

  @OnEveryUrl
  void anEstimateRunsNothing(Access access) throws SQLException {
    given("CREATE TABLE $.t AS SELECT id FROM UNNEST(GENERATE_ARRAY(1, 100)) AS id");
    try (Connection connection = connect(access, ";MaximumBytesBilled=1")) {
      assertThat(Sql.row(connection, "CALL bqgate.estimate(query => 'SELECT id FROM t')"))
          .containsEntry("bytes_processed", "800");
      assertThat(Sql.row(connection, "call bqgate.estimate(?);", "DELETE FROM t WHERE id > 0"))
          .containsEntry("statement_type", "DELETE");
      assertThat(scenario.queries()).isEmpty();
      SQLException refused = failure(() -> Sql.execute(connection, "SELECT id FROM t"));
      assertThat(refused.getSQLState()).isEqualTo("54000");
      assertThat(refused.getMessage()).contains("The cap is 1 bytes", "MaximumBytesBilled");
    }
  }

  @OnEveryUrl
  void aDryRunIsMadeOnlyWhenMetadataIsAskedFor(Access access) throws SQLException {
    given("CREATE TABLE $.t (id INT64, day DATE)");
    try (Connection connection = connect(access);
        PreparedStatement select = connection.prepareStatement("SELECT id FROM t WHERE day = ?");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)")) {
      assertThat(scenario.calls()).isEmpty();
      assertThat(select.getMetaData().getColumnTypeName(1)).isEqualTo("INT64");
      assertThat(select.getParameterMetaData().getParameterType(1)).isEqualTo(Types.DATE);
      assertThat(insert.getMetaData()).isNull();
      assertThat(scenario.calls()).containsOnly(JOBS_INSERT);
      assertThat(scenario.queries()).isEmpty();
    }
  }

  @OnEveryUrl
  void failuresCarryTheirStateReasonAndPosition(Access access) throws SQLException {
    try (Connection connection = connect(access)) {
      SQLException syntax = failure(() -> Sql.execute(connection, "SELECT 1 +"));
      assertThat((Throwable) syntax)
          .isInstanceOf(SQLSyntaxErrorException.class)
          .hasMessageContainingAll("[1:", "invalidQuery");
      assertThat(syntax.getSQLState()).isEqualTo("42601");
      assertThat(failure(() -> Sql.execute(connection, "SELECT nope")).getSQLState())
          .isEqualTo("42S22");
      assertThat((Throwable) failure(() -> Sql.execute(connection, "SELECT 1 / 0")))
          .isInstanceOf(SQLDataException.class);
      SQLException missing =
          failure(() -> Sql.execute(connection, "SELECT * FROM no_such_dataset.t"));
      assertThat(missing.getSQLState()).isEqualTo("42S02");
      assertThat(missing.getMessage()).contains("NOT_FOUND");
      assertThat(
              failure(() -> Sql.execute(connection, "SELECT 1; SELECT ERROR('no')")).getMessage())
          .contains("job: bqgate_");
      scenario.once(JOBS_QUERY).deny("bigquery.jobs.create");
      SQLException denied = failure(() -> Sql.execute(connection, "SELECT 1"));
      assertThat(denied.getSQLState()).isEqualTo("42501");
      assertThat(denied.getMessage()).contains("roles/bigquery.jobUser");
    }
  }

  @OnEveryUrl
  void aScriptGivesEachStatementsResultInOrder(Access access) throws SQLException {
    String script =
        """
        DECLARE n INT64 DEFAULT (SELECT 2);
        CREATE TEMP TABLE scratch (id INT64);
        INSERT INTO scratch VALUES (1), (2), (3);
        IF (SELECT COUNT(*) FROM scratch) > n THEN SELECT MAX(id) FROM scratch; END IF;
        """;
    try (Connection connection = connect(access);
        Statement statement = connection.createStatement()) {
      // The second run would meet the first's table and variable if they shared a session.
      for (int run = 0; run < 2; run++) {
        assertThat(statement.execute(script)).isFalse();
        assertThat(statement.getUpdateCount()).isZero();
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(3);
        assertThat(statement.getMoreResults()).isTrue();
        assertThat(statement.getResultSet().next()).isTrue();
        assertThat(statement.getResultSet().getLong(1)).isEqualTo(3);
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(-1);
      }
    }
  }
}

package dev.bqgate.conformance.bigquery;

import static dev.bqgate.sandbox.fault.Call.JOBS_INSERT;
import static dev.bqgate.sandbox.fault.Call.JOBS_LIST;
import static dev.bqgate.sandbox.fault.Call.JOBS_QUERY;
import static dev.bqgate.sandbox.fault.Call.JOB_RUN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.sandbox.fault.Rule;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RetriesTest extends ScenarioTest {
  private static final List<Consumer<Rule>> PASSING_FAULTS =
      List.of(
          Rule::loseReply,
          Rule::cutReply,
          rule -> rule.failAfterWork(503, "backendError"),
          rule -> rule.fail(500, "internalError"),
          rule -> rule.fail(403, "rateLimitExceeded"));
  private static final String INCREMENT = "UPDATE counter SET n = n + 1 WHERE TRUE";

  @BeforeEach
  void createCounter() {
    given("CREATE TABLE $.counter AS SELECT 0 AS n");
  }

  @OnEveryUrl
  void aStatementSurvivesAPassingFaultAndRunsOnce(Access access) throws SQLException {
    try (Connection connection = connect(access);
        Statement statement = connection.createStatement()) {
      long expected = 0;
      for (Consumer<Rule> fault : PASSING_FAULTS) {
        fault.accept(scenario.once(JOBS_QUERY));
        assertThat(statement.executeUpdate(INCREMENT)).isOne();
        fault.accept(scenario.once(JOBS_QUERY));
        assertThat(Sql.value(connection, "SELECT n FROM counter"))
            .isEqualTo(Long.toString(++expected));
      }
    }
    assertThat(scenario.faultsInjected()).isEqualTo(2 * PASSING_FAULTS.size());
  }

  @Test
  void aScriptSurvivesAPassingFaultAndRunsOnce() throws SQLException {
    try (Connection connection = connect(Access.DIRECT)) {
      for (Consumer<Rule> fault : PASSING_FAULTS) {
        fault.accept(scenario.once(JOBS_INSERT));
        Sql.execute(connection, INCREMENT + "; SELECT 1");
      }
    }
    assertThat(scenario.faultsInjected()).isEqualTo(PASSING_FAULTS.size());
    assertThat(stored("SELECT n FROM $.counter")).containsExactly((long) PASSING_FAULTS.size());
  }

  @Test
  void aFailedJobIsReplacedUnlessItIsAScript() throws SQLException {
    try (Connection connection = connect(Access.DIRECT)) {
      scenario.once(JOB_RUN).fail(400, "jobBackendError");
      Sql.execute(connection, INCREMENT);
      scenario.once(JOB_RUN).fail(403, "rateLimitExceeded");
      Sql.execute(connection, INCREMENT);
      scenario.once(JOB_RUN).fail(500, "backendError");
      assertThat(Sql.value(connection, "SELECT n FROM counter")).isEqualTo("2");
      scenario.once(JOB_RUN).fail(500, "backendError");
      assertThat((Throwable) failure(() -> Sql.execute(connection, INCREMENT + "; SELECT 1")))
          .isInstanceOf(SQLTransientException.class);
    }
    assertThat(stored("SELECT n FROM $.counter")).containsExactly(2L);
  }

  @OnEveryUrl
  void aFinalReasonIsNotRetried(Access access) throws SQLException {
    scenario.always(JOBS_QUERY).fail(403, "quotaExceeded");
    try (Connection connection = connect(access)) {
      assertThat(failure(() -> Sql.execute(connection, "SELECT 1")).getSQLState())
          .isEqualTo("54000");
    }
    assertThat(scenario.calls()).containsExactly(JOBS_QUERY);
  }

  @Test
  void aScriptWhoseResultsAreOutOfReachIsNotReportedAsWorthRetrying() throws SQLException {
    scenario.always(JOBS_LIST).fail(503, "backendError");
    try (Connection connection = connect(Access.DIRECT, ";Timeout=1")) {
      assertThat((Throwable) failure(() -> Sql.execute(connection, INCREMENT + "; SELECT 1")))
          .isNotInstanceOf(SQLTransientException.class)
          .hasMessageContaining("The script has run");
    }
  }

  @Test
  void aSpentBudgetSaysWhetherAWriteMayHaveHappened() throws SQLException {
    try (Connection connection = connect(Access.DIRECT, ";Timeout=1")) {
      scenario.always(JOBS_QUERY).fail(403, "rateLimitExceeded");
      assertThat(failure(() -> Sql.execute(connection, INCREMENT)).getSQLState())
          .isEqualTo("53000");
      scenario.clearFaults();
      scenario.always(JOBS_QUERY).loseReply();
      assertThat(failure(() -> Sql.execute(connection, INCREMENT)).getSQLState())
          .isEqualTo("08007");
    }
    assertThat(stored("SELECT n FROM $.counter")).containsExactly(1L);
  }
}

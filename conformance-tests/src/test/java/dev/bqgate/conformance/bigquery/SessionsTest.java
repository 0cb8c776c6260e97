package dev.bqgate.conformance.bigquery;

import static dev.bqgate.sandbox.fault.Call.JOBS_QUERY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SessionsTest extends ScenarioTest {
  private static final String IDS = "SELECT id FROM $.t ORDER BY id";

  @BeforeEach
  void createTable() {
    given("CREATE TABLE $.t AS SELECT 1 AS id");
  }

  @OnEveryUrl
  void aToolThatOnlyReadsOpensNoSession(Access access) throws SQLException {
    try (Connection connection = connect(access)) {
      connection.setAutoCommit(false);
      Sql.execute(connection, "SELECT id FROM t");
      connection.commit();
      connection.rollback();
    }
    assertThat(scenario.calls()).containsExactly(JOBS_QUERY);
    assertThat(scenario.requests().get(0).body()).doesNotContain("createSession");
  }

  @OnEveryUrl
  void closingEndsTheSessionAndItsTransaction(Access access) throws SQLException {
    try (Connection connection = connect(access)) {
      connection.setAutoCommit(false);
      Sql.execute(connection, "INSERT INTO t VALUES (2)");
      connection.commit();
      Sql.execute(connection, "DELETE FROM t WHERE TRUE");
      assertThat(Sql.column(connection, "SELECT id FROM t")).isEmpty();
    }
    assertThat(scenario.queries()).last().asString().contains("ABORT_SESSION");
    assertThat(stored(IDS)).containsExactly(1L, 2L);
  }

  @Test
  void noEncryptionKeyGoesWithTheStatementsThatRunASession() throws SQLException {
    try (Connection connection = connect(Access.DIRECT, ";KMSKeyName=the-key")) {
      connection.setAutoCommit(false);
      Sql.execute(connection, "INSERT INTO t VALUES (2)");
    }
    assertThat(scenario.queries()).last().asString().contains("ABORT_SESSION");
    assertThat(scenario.requests()).noneMatch(request -> request.contains("the-key"));
  }

  @Test
  void eachTransactionBeginsWhereItsFirstWriteIs() throws SQLException {
    given("CREATE SCHEMA $_tokyo OPTIONS (location = 'asia-northeast1')");
    given("CREATE TABLE $_tokyo.t (id INT64)");
    try (Connection connection = Access.DIRECT.connect("")) {
      connection.setAutoCommit(false);
      for (String table : new String[] {dataset + "_tokyo.t", dataset + ".t"}) {
        Sql.execute(connection, "INSERT INTO " + table + " VALUES (2)");
        connection.commit();
      }
      connection.setAutoCommit(true);
      Sql.execute(
          connection, "BEGIN", "INSERT INTO " + dataset + "_tokyo.t VALUES (3)", "ROLLBACK");
    }
    assertThat(stored("SELECT id FROM $_tokyo.t")).containsExactly(2L);
    assertThat(stored(IDS)).containsExactly(1L, 2L);
  }

  @OnEveryUrl
  void aFailedWriteRollsBackAndCannotBeCommittedOver(Access access) throws SQLException {
    try (Connection connection = connect(access)) {
      connection.setAutoCommit(false);
      Sql.execute(connection, "UPDATE t SET id = 5 WHERE TRUE");
      failure(() -> Sql.execute(connection, "UPDATE t SET id = DIV(id, id - 5) WHERE TRUE"));
      assertThat(failure(() -> Sql.execute(connection, "INSERT INTO t VALUES (6)")).getSQLState())
          .isEqualTo("25000");
      assertThat((Throwable) failure(connection::commit))
          .isInstanceOf(SQLTransactionRollbackException.class);
      assertThat(scenario.queries()).contains("ROLLBACK TRANSACTION");
      Sql.execute(connection, "INSERT INTO t VALUES (7)");
      connection.commit();
    }
    assertThat(stored(IDS)).containsExactly(1L, 7L);
  }

  @Test
  void aTypingMistakeDoesNotCostTheTransaction() throws SQLException {
    try (Connection connection = connect(Access.DIRECT)) {
      connection.setAutoCommit(false);
      Sql.execute(connection, "INSERT INTO t VALUES (2)");
      failure(() -> Sql.execute(connection, "SELECT nope FROM t"));
      failure(() -> Sql.execute(connection, "INSERT INTO session VALUES (3)"));
      connection.commit();
    }
    assertThat(stored(IDS)).containsExactly(1L, 2L);
  }

  @Test
  void aScriptJoinsTheTransactionOrLeavesItsOwnOpen() throws SQLException {
    try (Connection connection = connect(Access.DIRECT)) {
      Sql.execute(connection, "BEGIN TRANSACTION; INSERT INTO t VALUES (2)", "COMMIT");
      failure(
          () ->
              Sql.execute(
                  connection, "BEGIN TRANSACTION; DELETE FROM t WHERE TRUE; SELECT ERROR('no')"));
      Sql.execute(connection, "INSERT INTO t VALUES (3)");
      connection.setAutoCommit(false);
      Sql.execute(connection, "INSERT INTO t VALUES (4); INSERT INTO t VALUES (5)");
      connection.rollback();
    }
    assertThat(stored(IDS)).containsExactly(1L, 2L, 3L);
  }

  @OnEveryUrl
  void aTemporaryTableOpensASessionThatOthersDoNotSee(Access access) throws SQLException {
    try (Connection connection = connect(access);
        Connection other = connect(access)) {
      Sql.execute(
          connection, "CREATE TEMP TABLE mine AS SELECT 4 AS id", "DECLARE n INT64 DEFAULT 3");
      assertThat(Sql.value(connection, "SELECT id * n FROM mine")).isEqualTo("12");
      assertThat(failure(() -> Sql.execute(other, "SELECT * FROM mine")).getSQLState())
          .isEqualTo("42S02");
    }
  }

  @Test
  void aLostReplyToACommitCommitsOnce() throws SQLException {
    try (Connection connection = connect(Access.DIRECT)) {
      connection.setAutoCommit(false);
      scenario.once(JOBS_QUERY).containing("BEGIN").loseReply();
      scenario.once(JOBS_QUERY).containing("COMMIT").loseReply();
      Sql.execute(connection, "INSERT INTO t VALUES (2)");
      assertThat(stored(IDS)).containsExactly(1L);
      connection.commit();
    }
    assertThat(scenario.faultsInjected()).isEqualTo(2);
    assertThat(stored(IDS)).containsExactly(1L, 2L);
  }

  @Test
  void anExpiredSessionIsReplacedBetweenTransactionsButFailsOneThatIsOpen() throws SQLException {
    String expired = "Session abc has expired and is no longer available.";
    try (Connection connection = connect(Access.DIRECT)) {
      connection.setAutoCommit(false);
      Sql.execute(connection, "INSERT INTO t VALUES (2)");
      connection.commit();
      scenario.once(JOBS_QUERY).fail(400, "invalid", expired);
      Sql.execute(connection, "INSERT INTO t VALUES (3)");
      scenario.once(JOBS_QUERY).fail(400, "invalid", expired);
      failure(() -> Sql.execute(connection, "INSERT INTO t VALUES (4)"));
      assertThat(failure(connection::commit).getSQLState()).isEqualTo("40000");
    }
    assertThat(stored(IDS)).containsExactly(1L, 2L);
  }

  @Test
  void transactionsCanBeIgnored() throws SQLException {
    try (Connection connection = connect(Access.DIRECT, ";IgnoreTransactions=1")) {
      connection.setAutoCommit(false);
      Sql.execute(connection, "INSERT INTO t VALUES (2)");
      connection.rollback();
    }
    assertThat(stored(IDS)).containsExactly(1L, 2L);
  }
}

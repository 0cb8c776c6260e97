package dev.bqgate.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransactionsTest extends OverEveryAccess {
  @Test
  void aToolThatOnlyReadsCanTurnAutoCommitOffAndCommit() throws SQLException {
    connection.setReadOnly(true);
    connection.setAutoCommit(false);
    assertThat(Sql.value(connection, "SELECT 1")).isEqualTo("1");
    connection.commit();
    connection.rollback();
    assertThat(connection.isReadOnly()).isTrue();
  }

  @Test
  void rollbackUndoesAnInsertAndCommitPublishesOne() throws SQLException {
    String table = newTable("id INT64");
    connection.setAutoCommit(false);
    insert(table, 1);
    assertThat(ids(connection, table)).containsExactly("1");
    assertThat(committedIds(table)).isEmpty();
    connection.rollback();
    insert(table, 2);
    connection.commit();

    assertThat(committedIds(table)).containsExactly("2");
  }

  @Test
  void aBatchJoinsTheTransaction() throws SQLException {
    String table = newTable("id INT64");
    connection.setAutoCommit(false);
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO " + table + " (id) VALUES (?)");
    for (int id = 0; id < 3; id++) {
      insert.setInt(1, id);
      insert.addBatch();
    }
    insert.executeBatch();
    assertThat(ids(connection, table)).hasSize(3);
    connection.rollback();

    assertThat(ids(connection, table)).isEmpty();
  }

  @Test
  void turningAutoCommitOnCommitsAndClosingRollsBack() throws SQLException {
    String table = newTable("id INT64");
    connection.setAutoCommit(false);
    insert(table, 1);
    connection.setAutoCommit(true);
    assertFails("25000", "auto-commit", connection::rollback);
    connection.setAutoCommit(false);
    insert(table, 2);
    connection.close();

    assertThat(committedIds(table)).containsExactly("1");
  }

  @Test
  void aSessionKeepsItsTemporaryTablesAndItsId() throws SQLException {
    try (Connection session = Suite.connect(access, "EnableSession=1")) {
      String id = Sql.value(session, "SELECT @@session_id");
      Sql.execute(session, "CREATE TEMP TABLE scratch AS SELECT 7 AS id");

      assertThat(ids(session, "scratch")).containsExactly("7");
      assertThat(Sql.value(session, "SELECT @@session_id")).isNotEmpty().isEqualTo(id);
    }
  }

  private void insert(String table, int id) throws SQLException {
    Sql.execute(connection, "INSERT INTO " + table + " (id) VALUES (" + id + ")");
  }

  private List<String> committedIds(String table) throws SQLException {
    try (Connection other = Suite.connect(access)) {
      return ids(other, table);
    }
  }

  private static List<String> ids(Connection reader, String table) throws SQLException {
    return Sql.column(reader, "SELECT id FROM " + table + " ORDER BY id");
  }
}

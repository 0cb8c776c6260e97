package dev.bqgate.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a subclass's tests on a direct, a remote and an embedded connection. */
@ParameterizedClass(name = "{0}")
@EnumSource(Access.class)
abstract class OverEveryAccess {
  @Parameter Access access;
  Connection connection;

  @BeforeEach
  void connect() throws SQLException {
    connection = Suite.connect(access);
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  /** The query's result, with the cursor on its first row. It closes with the connection. */
  ResultSet firstRow(String sql) throws SQLException {
    return onFirst(connection.createStatement().executeQuery(sql));
  }

  static ResultSet onFirst(ResultSet rows) throws SQLException {
    assertThat(rows.next()).as("a first row").isTrue();
    return rows;
  }

  String newTable(String columns) throws SQLException {
    String name = Suite.unique("t");
    Sql.execute(connection, "CREATE TABLE " + name + " (" + columns + ")");
    return name;
  }

  static void assertFails(String sqlState, String message, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(sqlState))
        .hasMessageContaining(message);
  }
}

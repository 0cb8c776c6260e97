package dev.bqgate.conformance.legacy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.sandbox.Sandbox;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sends each legacy case through the driver, which reads the schemas, translates and runs it. */
class LegacyOnSandboxTest {
  private static Connection connection;

  @BeforeAll
  static void createTables() throws SQLException {
    String url = Shared.sandbox().jdbcUrl().replace("ProjectId=" + Sandbox.PROJECT, "ProjectId=p");
    try (Connection googleSql = DriverManager.getConnection(url)) {
      Sql.execute(googleSql, "CREATE SCHEMA d", LegacyCase.resource("tables.sql"));
    }
    connection = DriverManager.getConnection(url + ";QueryDialect=BIG_QUERY");
  }

  @AfterAll
  static void disconnect() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @MethodSource("dev.bqgate.conformance.legacy.LegacyCase#all")
  void givesWhatLegacySqlGives(LegacyCase expected) throws SQLException {
    String translation = connection.nativeSQL(expected.legacy());
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(expected.legacy())) {
      List<String> columns = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        columns.add(result.getMetaData().getColumnLabel(i));
      }
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= columns.size(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row);
      }
      expected.check(columns, rows, translation);
      assertThat(statement.getWarnings() != null).as("has warnings").isEqualTo(expected.hasNotes());
    }
  }
}

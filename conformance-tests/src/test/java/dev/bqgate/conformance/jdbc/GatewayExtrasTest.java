package dev.bqgate.conformance.jdbc;

import static dev.bqgate.conformance.jdbc.OverEveryAccess.onFirst;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Sql;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What a gateway adds, as JDBC presents it on a remote and on an embedded connection. */
@ParameterizedClass(name = "{0}")
@EnumSource(names = {"REMOTE", "EMBEDDED"})
class GatewayExtrasTest {
  @Parameter Access access;

  @Test
  void aGatewayProcedureIsCallableAndDescribed() throws SQLException {
    try (Connection connection = Suite.connect(access)) {
      CallableStatement estimate = connection.prepareCall("{call bqgate.estimate(?)}");
      estimate.setString(1, "SELECT 1");
      assertThat(estimate.getMetaData().getColumnCount()).isPositive();
      assertThat(onFirst(estimate.executeQuery()).getLong(1)).isZero();

      ResultSet argument =
          onFirst(connection.getMetaData().getProcedureColumns(null, "bqgate", "estimate", "%"));
      assertThat(argument.getString("COLUMN_NAME")).isEqualTo("query");
    }
  }

  @Test
  void ansiSqlKeepsItsOwnQuotingEscapesAndParameters() throws SQLException {
    String table = Suite.unique("t");
    try (Connection google = Suite.connect(access);
        Connection ansi = Suite.connect(access, "QueryDialect=ANSI")) {
      Sql.execute(google, "CREATE TABLE " + table + " AS SELECT 1 AS id, 'x\\\\' AS name");
      String slash = ansi.createStatement().enquoteLiteral("x\\");
      PreparedStatement select =
          ansi.prepareStatement(
              "SELECT {fn UCASE(\"name\")} FROM \""
                  + table
                  + "\" WHERE \"name\" = "
                  + slash
                  + " AND \"id\" = ?");
      assertThat(select.getParameterMetaData().getParameterCount()).isEqualTo(1);
      assertThatThrownBy(select::executeQuery)
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("07001"));
      select.setInt(1, 1);

      assertThat(onFirst(select.executeQuery()).getString(1)).isEqualTo("X\\");
      assertThat(ansi.getMetaData().getIdentifierQuoteString()).isEqualTo("\"");
    }
  }

  @Test
  void theGatewaysOwnTablesAreListedAsTheyAreRead() throws SQLException {
    try (Connection connection = Suite.connect(access)) {
      ResultSetMetaData read =
          connection.createStatement().executeQuery("SELECT * FROM bqgate.runs").getMetaData();
      ResultSet listed = connection.getMetaData().getColumns(null, "bqgate", "runs", null);
      for (int i = 1; i <= read.getColumnCount(); i++) {
        assertThat(onFirst(listed).getString("COLUMN_NAME")).isEqualTo(read.getColumnName(i));
        assertThat(listed.getString("TYPE_NAME"))
            .as(read.getColumnName(i))
            .isEqualTo(read.getColumnTypeName(i));
      }
      assertThat(listed.next()).isFalse();
    }
  }

  @Test
  void severalLongResultsOfOneConnectionCanBeReadInTurns() throws SQLException {
    String sql = "SELECT n, REPEAT('x', 300) FROM UNNEST(GENERATE_ARRAY(1, 40000)) AS n ORDER BY n";
    try (Connection connection = Suite.connect(access)) {
      List<ResultSet> results =
          List.of(
              connection.createStatement().executeQuery(sql),
              connection.createStatement().executeQuery(sql));
      for (int n = 1; n <= 40_000; n++) {
        for (ResultSet rows : results) {
          assertThat(rows.next() ? rows.getInt(1) : 0).isEqualTo(n);
        }
      }
      assertThat(List.of(results.get(0).next(), results.get(1).next())).containsOnly(false);
    }
  }
}

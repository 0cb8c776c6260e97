package dev.bqgate.conformance.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.conformance.jdbc.Suite;
import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.driver.backend.Background;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Gate;
import dev.bqgate.sandbox.fault.Scenario;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Types;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The calls that BI tools are known to make, replayed on the packaged jar. The tools do not run.
 */
@ParameterizedClass(name = "{0}")
@EnumSource(names = {"DIRECT", "REMOTE"})
class ToolSequencesIT {
  @Parameter Access access;

  private final String table = Suite.unique("sales");

  @BeforeEach
  void createTable() throws SQLException {
    try (Connection owner = Suite.connect(access)) {
      Sql.execute(
          owner,
          "CREATE TABLE "
              + table
              + " AS SELECT n AS id, STRUCT('bolt' AS part) AS item, DATE '2024-02-29' AS day FROM UNNEST(GENERATE_ARRAY(1, 300)) AS n");
    }
  }

  @Test
  void dbeaverBrowsesPagesAndCancels() throws Exception {
    Properties form = new Properties();
    form.setProperty("OAuthServiceAcctEmail", "");
    form.setProperty("AdditionalProjects", "");
    String url = Suite.url(access, "EnableSession=1");
    assertThat(ShadedDriver.driver().getPropertyInfo(url, form))
        .anyMatch(info -> info.name.equals("EnableSession") && info.value.equals("1"));

    try (Connection connection = ShadedDriver.driver().connect(url, form)) {
      connection.setClientInfo("ApplicationName", "DBeaver");
      DatabaseMetaData metadata = connection.getMetaData();
      assertThat(metadata.supportsTransactions()).isTrue();
      assertThat(column(metadata.getTypeInfo(), "TYPE_NAME")).contains("STRUCT");
      assertThat(column(metadata.getTableTypes(), "TABLE_TYPE")).contains("TABLE", "VIEW");
      browse(connection);

      Statement statement =
          connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
      statement.setMaxRows(200);
      assertThat(
              statement.execute(
                  "SELECT * FROM `%s`.%s.%s LIMIT 250"
                      .formatted(connection.getCatalog(), Suite.DATASET, table)))
          .isTrue();
      ResultSet rows = statement.getResultSet();
      assertThat(rows.getMetaData().getColumnTypeName(2)).isEqualTo("STRUCT");
      assertThat(rows.getMetaData().getTableName(2)).isEmpty();
      assertThat(rows.next()).isTrue();
      assertThat(((Struct) rows.getObject(2)).getAttributes()).containsExactly("bolt");
      assertThat(column(rows, "id")).hasSize(199);
      assertThat(List.of(statement.getMoreResults(), statement.getUpdateCount()))
          .isEqualTo(List.of(false, -1));
      cancelFromAnotherThread(connection);
    }
  }

  @Test
  void tableauDescribesProbesAndCancels() throws Exception {
    try (Connection connection =
        ShadedDriver.dataSource(access, "DefaultDataset=", "NestedAsJson=true").getConnection()) {
      browse(connection);
      String name = "`" + Suite.DATASET + "`.`" + table + "`";

      ResultSetMetaData unexecuted =
          connection.prepareStatement("SELECT * FROM " + name).getMetaData();
      ResultSetMetaData empty =
          connection
              .createStatement()
              .executeQuery("SELECT * FROM " + name + " WHERE 1=0")
              .getMetaData();
      for (ResultSetMetaData columns : List.of(unexecuted, empty)) {
        assertThat(
                List.of(
                    columns.getColumnType(1), columns.getColumnType(2), columns.getColumnType(3)))
            .containsExactly(Types.BIGINT, Types.VARCHAR, Types.DATE);
      }
      assertThatThrownBy(() -> Sql.rows(connection, "SELECT TOP 1 * FROM " + name))
          .isInstanceOf(SQLSyntaxErrorException.class);
      assertThat(
              Sql.rows(
                  connection, "SELECT {fn YEAR(`day`)}, COUNT(1) FROM " + name + " GROUP BY 1"))
          .containsExactly(List.of("2024", "300"));
      cancelFromAnotherThread(connection);
    }
  }

  @Test
  void metabaseSetsUpAReadOnlyConnectionAndUsesJavaTime() throws Exception {
    try (Connection connection = ShadedDriver.dataSource(access).getConnection()) {
      connection.setTransactionIsolation(connection.getMetaData().getDefaultTransactionIsolation());
      connection.setReadOnly(true);
      connection.setAutoCommit(false);
      connection.setHoldability(ResultSet.CLOSE_CURSORS_AT_COMMIT);
      PreparedStatement select =
          connection.prepareStatement(
              "SELECT MAX(day) FROM " + table + " WHERE day > ?",
              ResultSet.TYPE_FORWARD_ONLY,
              ResultSet.CONCUR_READ_ONLY,
              ResultSet.CLOSE_CURSORS_AT_COMMIT);
      select.setFetchDirection(ResultSet.FETCH_FORWARD);
      select.setObject(1, LocalDate.EPOCH);
      ResultSet rows = select.executeQuery();

      assertThat(rows.next()).isTrue();
      assertThat(rows.getObject(1, LocalDate.class)).isEqualTo("2024-02-29");
    }
  }

  private void browse(Connection connection) throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    String project = connection.getCatalog();
    assertThat(column(metadata.getCatalogs(), "TABLE_CAT")).contains(project);
    assertThat(column(metadata.getSchemas(), "TABLE_SCHEM")).contains(Suite.DATASET);
    assertThat(
            column(
                metadata.getTables(project, Suite.DATASET, "%", new String[] {"TABLE", "VIEW"}),
                "TABLE_NAME"))
        .contains(table);
    assertThat(column(metadata.getColumns(project, Suite.DATASET, table, "%"), "COLUMN_NAME"))
        .containsExactly("id", "item", "day");
    assertThat(column(metadata.getPrimaryKeys(project, Suite.DATASET, table), "COLUMN_NAME"))
        .isEmpty();
    assertThat(column(metadata.getImportedKeys(project, Suite.DATASET, table), "FK_NAME"))
        .isEmpty();
    assertThat(
            column(metadata.getIndexInfo(project, Suite.DATASET, table, false, true), "INDEX_NAME"))
        .isEmpty();
  }

  private static void cancelFromAnotherThread(Connection connection) throws Exception {
    try (Scenario scenario = Shared.sandbox().scenario()) {
      Gate job = scenario.once(Call.JOB_RUN).hold();
      Statement statement = connection.createStatement();
      Future<Boolean> running = Background.start(() -> statement.execute("SELECT 1"));
      job.awaitArrival();
      statement.cancel();

      assertThatThrownBy(running::get).cause().hasMessageContaining("cancelled");
      scenario.await(Call.JOBS_CANCEL);
    }
  }

  private static List<String> column(ResultSet rows, String label) throws SQLException {
    int position = rows.findColumn(label);
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(position));
    }
    return values;
  }
}

package dev.bqgate.conformance.gateway;

import static dev.bqgate.conformance.gateway.TeamGateway.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Postgres;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.sandbox.Sandbox;
import dev.bqgate.sandbox.fault.Scenario;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Where a session sends each statement, and the one catalog that it shows. */
class SessionTest {
  private static final String[] TABLES = {
    "CREATE TABLE accounts (id BIGINT PRIMARY KEY, name VARCHAR(20), seen TIMESTAMP WITH TIME ZONE)",
    "CREATE SCHEMA billing",
    "CREATE TABLE billing.bills (account BIGINT REFERENCES public.accounts (id))",
    "INSERT INTO accounts VALUES (1, 'Acme', NULL)",
    "INSERT INTO billing.bills VALUES (1)"
  };

  private static Sandbox sandbox;
  private static TeamGateway gateway;
  private static Connection connection;

  @BeforeAll
  static void start() throws Exception {
    sandbox = Shared.sandbox();
    sandbox.execute(
        "CREATE SCHEMA routes; CREATE TABLE routes.t AS SELECT 1 AS n;"
            + " CREATE SCHEMA erp; CREATE TABLE erp.accounts AS SELECT 'in BigQuery' AS name");
    String erp = "jdbc:h2:mem:erp;DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE";
    try (Connection direct = DriverManager.getConnection(erp)) {
      Sql.execute(direct, TABLES);
    }
    gateway = new TeamGateway(sandbox, "databases: {erp: {url: '" + erp + "'}}");
    connection = gateway.withUser("ana", "admin").connect(Client.DRIVER, "ana");
  }

  @AfterAll
  static void stop() throws SQLException {
    connection.close();
    gateway.close();
  }

  @Test
  void googleSqlReachesBigQueryUnchangedInOneRequest() throws SQLException {
    String sql = "select  n /* local.t */, 'CALL bqgate.help()'\nFROM routes.t -- ; bqgate.runs";
    try (Scenario scenario = sandbox.scenario()) {
      Sql.rows(connection, sql);

      assertThat(scenario.queries()).containsExactly(sql);
      assertThat(scenario.calls().stream().filter(call -> call.name().startsWith("JOBS")))
          .hasSize(1);
    }
  }

  @Test
  void anAttachedNameHidesADatasetUnlessItsProjectIsNamed() throws SQLException {
    assertThat(Sql.value(connection, "SELECT name FROM erp.accounts")).isEqualTo("Acme");
    assertThat(Sql.value(connection, "SELECT name FROM sandbox.erp.accounts"))
        .isEqualTo("in BigQuery");
    DatabaseMetaData database = connection.getMetaData();
    assertThat(names(database.getTables(null, "erp", null, null)))
        .containsExactly("bqgate.erp.accounts");
    assertThat(names(database.getTables("sandbox", "erp", null, null)))
        .containsExactly("sandbox.erp.accounts");
  }

  @Test
  void aScriptCanMixProceduresBigQueryAndAttachedTables() throws SQLException {
    String script =
        """
        CREATE TABLE routes.mixed (n INT64); INSERT routes.mixed VALUES (?), (?);
        CALL bqgate.import_table('routes.mixed', ?);
        SELECT SUM(n) FROM local.mixed;""";
    try (PreparedStatement statement = connection.prepareStatement(script)) {
      statement.setLong(1, 20);
      statement.setLong(2, 22);
      statement.setString(3, "local.mixed");
      List<String> results = new ArrayList<>();
      for (boolean rows = statement.execute();
          rows || statement.getUpdateCount() >= 0;
          rows = statement.getMoreResults()) {
        ResultSet result = statement.getResultSet();
        results.add(
            rows && result.next()
                ? result.getString(Math.min(2, result.getMetaData().getColumnCount()))
                : "count " + statement.getUpdateCount());
      }
      assertThat(results).containsExactly("count 0", "count 2", "succeeded", "42");
    }
    gateway.awaitNoStatements();
  }

  @Test
  void aMixedScriptStopsAtItsFirstFailure() {
    String script = "CALL bqgate.import_table('routes.gone', 'local.x'); DROP TABLE routes.t";

    assertFails(() -> Sql.execute(connection, script), "42S02");
    assertThat(sandbox.query("SELECT n FROM routes.t")).hasSize(1);
  }

  @Test
  void everyListedTableCanBeQueriedUnderItsListedName() throws SQLException {
    Sql.rows(
        connection, "CALL bqgate.import_table('routes.t', 'local.T', incremental_columns => 'n')");
    List<String> tables = names(connection.getMetaData().getTables(null, null, null, null));
    assertThat(tables)
        .doesNotHaveDuplicates()
        .contains("sandbox.routes.t", "bqgate.local.T", "bqgate.erp.accounts", "erp.billing.bills")
        .contains("bqgate.bqgate.runs", "bqgate.bqgate.watermarks")
        .noneMatch(name -> name.contains("_bqgate_") || name.contains("run_history"));

    for (String table : tables) {
      if (!table.startsWith("sandbox.")) {
        Sql.rows(connection, "SELECT * FROM `" + table.replace(".", "`.`") + "`");
      }
    }
  }

  @Test
  void theGatewaysOwnNamesCostNoRequestToBigQuery() throws SQLException {
    DatabaseMetaData database = connection.getMetaData();
    try (Scenario scenario = sandbox.scenario()) {
      assertThat(names(database.getProcedures(null, "bqgate", "import\\_t%")))
          .containsExactly("bqgate.bqgate.import_table");
      assertKeysAndColumns(database, "erp");
      assertThat(scenario.calls()).isEmpty();
    }
  }

  @Test
  void postgresIsListedLikeH2() throws Exception {
    String url = Postgres.shared().newDatabase();
    try (Connection direct = DriverManager.getConnection(url)) {
      Sql.execute(direct, TABLES);
    }
    try (TeamGateway other = new TeamGateway(sandbox, "databases: {crm: {url: '" + url + "'}}");
        Connection ana = other.withUser("ana", "reader").connect(Client.DRIVER, "ana")) {
      assertKeysAndColumns(ana.getMetaData(), "crm");
    }
  }

  private static void assertKeysAndColumns(DatabaseMetaData database, String name)
      throws SQLException {
    assertThat(cells(database.getColumns(null, name, "ACCOUNTS", null), 4, 6))
        .containsExactly("id.INT64", "name.STRING", "seen.TIMESTAMP");
    assertThat(cells(database.getPrimaryKeys(name, "public", "accounts"), 4)).containsExactly("id");
    assertThat(cells(database.getImportedKeys(name, "billing", "bills"), 1, 2, 3, 4, 8))
        .containsExactly(name + ".public.accounts.id.account");
  }

  private static List<String> names(ResultSet rows) throws SQLException {
    return cells(rows, 1, 2, 3);
  }

  private static List<String> cells(ResultSet rows, int... columns) throws SQLException {
    List<String> all = new ArrayList<>();
    while (rows.next()) {
      List<String> cells = new ArrayList<>();
      for (int column : columns) {
        cells.add(rows.getString(column));
      }
      all.add(String.join(".", cells));
    }
    return all;
  }
}

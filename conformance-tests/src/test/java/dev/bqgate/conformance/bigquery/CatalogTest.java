package dev.bqgate.conformance.bigquery;

import static dev.bqgate.sandbox.fault.Call.JOBS_QUERY;
import static dev.bqgate.sandbox.fault.Call.TABLES_GET;
import static dev.bqgate.sandbox.fault.Call.TABLES_LIST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Access;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Backend;
import dev.bqgate.driver.backend.Catalog;
import dev.bqgate.driver.backend.NamePattern;
import dev.bqgate.driver.bigquery.BigQueryBackend;
import dev.bqgate.driver.option.Settings;
import dev.bqgate.sandbox.fault.Gate;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class CatalogTest extends ScenarioTest {
  @OnEveryUrl
  void aNamedTableCostsOneRequest(Access access) throws SQLException {
    given("CREATE TABLE $.order_items (id INT64, note STRING)");
    assertThat(columns(access, "", "order_items"))
        .containsExactly("order_items.id", "order_items.note");
    assertThat(scenario.calls()).containsExactly(TABLES_GET);
    assertThat(columns(access, "", "order_item_")).hasSize(2);
    assertThat(columns(access, "", "no/such?table")).isEmpty();
  }

  @Test
  void aFewTablesAreLookedUpSideBySideOnBoundedThreads() throws Exception {
    createTables(12);
    scenario.always(TABLES_LIST).shortPages(5);
    Gate lookups = scenario.always(TABLES_GET).hold();
    Future<List<String>> columns =
        inBackground(() -> columns(Access.DIRECT, ";MetaDataFetchThreadCount=4", "%"));
    for (int i = 0; i < 4; i++) {
      lookups.awaitArrival();
    }
    assertThat(scenario.requests(TABLES_GET)).hasSize(4);
    lookups.release();
    assertThat(columns.get()).hasSize(12);
    assertThat(scenario.queries()).isEmpty();
  }

  @OnEveryUrl
  void aFailureIsThrownAndNotShownAsAShortList(Access access) {
    createTables(3);
    scenario.always(TABLES_GET).containing("/t1").deny("bigquery.tables.get");
    assertThat(failure(() -> columns(access, "", "%")).getSQLState()).isEqualTo("42501");
  }

  @Test
  void manyTablesCostOneQueryWhichAgreesWithTheLookups() throws SQLException {
    createTables(90);
    given(
        """
        CREATE TABLE $.parent (
          b STRING(9) NOT NULL OPTIONS (description = 'second'), a NUMERIC(10, 2),
          tags ARRAY<STRUCT<x INT64, y RANGE<DATE>>>, PRIMARY KEY (a, b) NOT ENFORCED)
          OPTIONS (description = 'says "hi"\\n');
        CREATE TABLE $.child (a NUMERIC, b STRING, FOREIGN KEY (a, b) REFERENCES $.parent (a, b) NOT ENFORCED);
        CREATE VIEW $.v AS SELECT a FROM $.parent
        """);
    try (Backend backend = BigQueryBackend.connect(Settings.parse(sandbox.jdbcUrl()))) {
      NamePattern named = NamePattern.exactly(dataset);
      List<Catalog.TableDetail> queried =
          backend.catalog().tableDetails(null, named, NamePattern.ANY);
      assertThat(scenario.queries()).hasSize(1);
      assertThat(scenario.requests(TABLES_GET))
          .singleElement()
          .matches(get -> get.contains("/child"));
      scenario.always(JOBS_QUERY).deny("bigquery.jobs.create");
      assertThat(backend.catalog().tableDetails(null, named, NamePattern.ANY))
          .hasSize(93)
          .containsExactlyInAnyOrderElementsOf(queried);
    }
  }

  private void createTables(int count) {
    for (int i = 0; i < count; i++) {
      sandbox.createTable(dataset + ".t" + i, List.of(Field.of("id", SqlType.INT64)));
    }
  }

  private List<String> columns(Access access, String settings, String table) throws SQLException {
    List<String> names = new ArrayList<>();
    try (Connection connection = connect(access, settings);
        ResultSet columns = connection.getMetaData().getColumns("sandbox", dataset, table, "%")) {
      while (columns.next()) {
        names.add(columns.getString("TABLE_NAME") + "." + columns.getString("COLUMN_NAME"));
      }
    }
    return names;
  }
}

package dev.bqgate.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Shared;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Scenario;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetadataTest extends OverEveryAccess {
  private static final String SHOP = Suite.DATASET + "_shop";

  private DatabaseMetaData metadata;
  private String project;

  @BeforeEach
  void createShop() throws SQLException {
    metadata = connection.getMetaData();
    project = connection.getCatalog();
    Suite.require(
        SHOP,
        """
          CREATE TABLE shop.customers (
            id INT64 NOT NULL OPTIONS (description = 'The key'), name STRING(40), PRIMARY KEY (id) NOT ENFORCED);
          CREATE TABLE shop.order_lines (
            line INT64, customer INT64, price NUMERIC(10, 2), at_time TIMESTAMP, tags ARRAY<STRING>,
            PRIMARY KEY (line, customer) NOT ENFORCED,
            CONSTRAINT buyer FOREIGN KEY (customer) REFERENCES shop.customers (id) NOT ENFORCED);
          CREATE VIEW shop.names AS SELECT name FROM shop.customers;
          CREATE PROCEDURE shop.restock(part STRING, OUT added INT64) BEGIN SET added = 1; END;
          CREATE FUNCTION shop.twice(n INT64) RETURNS INT64 AS (n * 2)
          """
            .replace("shop.", SHOP + "."));
  }

  @Test
  void itNamesTheProductAndHidesSecrets() throws SQLException {
    assertThat(metadata.getDatabaseProductName()).isEqualTo("Google BigQuery");
    assertThat(metadata.getIdentifierQuoteString()).isEqualTo("`");
    assertThat(metadata.getSQLKeywords()).contains("QUALIFY");
    assertThat(metadata.getStringFunctions()).contains("UCASE");
    assertThat(metadata.getURL())
        .contains("DefaultDataset=" + Suite.DATASET + ";")
        .doesNotContainPattern("(?i)(password|token)=[^*]");
  }

  @Test
  void everyGetterWithoutArgumentsAnswers() throws Exception {
    for (Method method : DatabaseMetaData.class.getMethods()) {
      if (method.getParameterCount() == 0) {
        // By the object's own class, as sqlline calls them.
        assertThat(metadata.getClass().getMethod(method.getName()).invoke(metadata))
            .as(method.getName())
            .isNotNull();
      }
    }
  }

  @Test
  void itListsCatalogsSchemasAndTables() throws SQLException {
    assertThat(cells(metadata.getCatalogs(), "TABLE_CAT")).contains(project);
    assertThat(
            cells(
                metadata.getSchemas(project, Suite.DATASET + "\\_sh%"),
                "TABLE_SCHEM",
                "TABLE_CATALOG"))
        .containsExactly(SHOP + " " + project);
    assertThat(cells(metadata.getTables(project, SHOP, "%", null), "TABLE_NAME", "TABLE_TYPE"))
        .containsExactly("customers TABLE", "order_lines TABLE", "names VIEW");
    assertThat(cells(metadata.getTables(null, SHOP, null, new String[] {"VIEW"}), "TABLE_NAME"))
        .containsExactly("names");
    assertThat(cells(metadata.getTables(project, "absent", "%", null), "TABLE_NAME")).isEmpty();
  }

  @Test
  void columnsHaveTheirDeclaredTypes() throws SQLException {
    assertThat(
            cells(
                metadata.getColumns(project, SHOP, "customers", null),
                "COLUMN_NAME",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "IS_NULLABLE",
                "REMARKS"))
        .containsExactly("id INT64 19 NO The key", "name STRING 40 YES null");
    ResultSet price = onFirst(metadata.getColumns(project, SHOP, "order_lines", "PR_CE"));
    assertThat(
            List.of(
                price.getObject("DATA_TYPE"),
                price.getObject("COLUMN_SIZE"),
                price.getObject("DECIMAL_DIGITS"),
                price.getObject("ORDINAL_POSITION")))
        .containsExactly(Types.NUMERIC, 10, 2, 3);
  }

  @Test
  void columnsAndResultsGiveOneAnswer() throws SQLException {
    ResultSetMetaData result =
        connection
            .createStatement()
            .executeQuery("SELECT * FROM " + SHOP + ".order_lines")
            .getMetaData();
    List<String> expected = new ArrayList<>();
    for (int i = 1; i <= result.getColumnCount(); i++) {
      expected.add(
          result.getColumnName(i)
              + " "
              + result.getColumnType(i)
              + " "
              + result.getColumnTypeName(i));
    }
    assertThat(
            cells(
                metadata.getColumns(project, SHOP, "order_lines", "%"),
                "COLUMN_NAME",
                "DATA_TYPE",
                "TYPE_NAME"))
        .hasSize(5)
        .isEqualTo(expected);
  }

  @Test
  void keysAreListedFromBothEnds() throws SQLException {
    String[] key = {"PKTABLE_NAME", "PKCOLUMN_NAME", "FKTABLE_NAME", "FKCOLUMN_NAME", "KEY_SEQ"};
    String buyer = "customers id order_lines customer 1";

    assertThat(
            cells(metadata.getPrimaryKeys(project, SHOP, "order_lines"), "COLUMN_NAME", "KEY_SEQ"))
        .containsExactly("customer 2", "line 1");
    assertThat(cells(metadata.getImportedKeys(project, SHOP, "order_lines"), key))
        .containsExactly(buyer);
    assertThat(cells(metadata.getExportedKeys(project, SHOP, "customers"), key))
        .containsExactly(buyer);
    assertThat(
            cells(
                metadata.getCrossReference(
                    project, SHOP, "customers", project, SHOP, "order_lines"),
                key))
        .containsExactly(buyer);
    assertThat(cells(metadata.getExportedKeys(project, SHOP, "order_lines"), key)).isEmpty();
    assertThat(
            cells(
                metadata.getBestRowIdentifier(project, SHOP, "customers", 0, false), "COLUMN_NAME"))
        .containsExactly("id");
  }

  @Test
  void routinesAreListedWithTheirArguments() throws SQLException {
    assertThat(cells(metadata.getProcedures(project, SHOP, "%"), "PROCEDURE_NAME"))
        .containsExactly("restock");
    assertThat(
            cells(
                metadata.getProcedureColumns(project, SHOP, "restock", "%"),
                "COLUMN_NAME",
                "COLUMN_TYPE",
                "TYPE_NAME"))
        .containsExactly("part 1 STRING", "added 4 INT64");
    assertThat(cells(metadata.getFunctions(project, SHOP, null), "FUNCTION_NAME"))
        .containsExactly("twice");
    assertThat(
            cells(
                metadata.getFunctionColumns(project, SHOP, "twice", null),
                "COLUMN_NAME",
                "COLUMN_TYPE",
                "ORDINAL_POSITION"))
        .containsExactly(" 4 0", "n 1 1");
  }

  @Test
  void typeInfoPutsTheUsualTypeOfEachJdbcTypeFirst() throws SQLException {
    assertThat(cells(metadata.getTypeInfo(), "TYPE_NAME"))
        .hasSize(17)
        .containsSubsequence(
            "INT64", "NUMERIC", "BIGNUMERIC", "STRING", "JSON", "TIMESTAMP", "DATETIME");
  }

  @Test
  void filteringOnTheDefaultDatasetNarrowsAnOpenSchemaPattern() throws SQLException {
    try (Connection narrow =
        Suite.connect(access, "FilterTablesOnDefaultDataset=1", "DefaultDataset=" + SHOP)) {
      assertThat(cells(narrow.getMetaData().getTables(null, "%", "%", null), "TABLE_SCHEM"))
          .hasSize(3)
          .containsOnly(SHOP);
    }
  }

  @Test
  void aFailureIsThrownAndNeverShownAsAShortList() {
    try (Scenario scenario = Shared.sandbox().scenario()) {
      scenario.always(Call.TABLES_GET).containing("order_lines").deny("bigquery.tables.get");
      assertFails(
          "42501", "bigquery.tables.get", () -> metadata.getColumns(project, SHOP, "%", "%"));
    }
  }

  /** Each row as the text of the named cells, between spaces. */
  private static List<String> cells(ResultSet rows, String... labels) throws SQLException {
    List<String> all = new ArrayList<>();
    while (rows.next()) {
      StringJoiner row = new StringJoiner(" ");
      for (String label : labels) {
        row.add(rows.getString(label));
      }
      all.add(row.toString());
    }
    return all;
  }
}

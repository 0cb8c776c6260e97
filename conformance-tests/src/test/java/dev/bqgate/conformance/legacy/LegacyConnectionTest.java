package dev.bqgate.conformance.legacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Scenario;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LegacyConnectionTest {
  private static final LegacyDataset DATASET = LegacyDataset.create();

  /** Five rows as a union, and six as a join. */
  private static final String COMMA = DATASET.in("SELECT COUNT(*) FROM ds.x, ds.y");

  @ParameterizedTest
  @EnumSource
  void aPrefixDecidesItsStatementAndTheConnectionDecidesTheRest(Access access) throws SQLException {
    for (String dialect : List.of("SQL", "BIG_QUERY")) {
      try (Connection connection = access.connect("QueryDialect=" + dialect)) {
        assertThat(Sql.value(connection, "#legacySQL\n" + COMMA)).isEqualTo("5");
        assertThat(Sql.value(connection, "#standardSQL\n" + COMMA)).isEqualTo("6");
        assertThat(Sql.value(connection, COMMA)).isEqualTo(dialect.equals("SQL") ? "6" : "5");
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void bracketsAloneSelectLegacySql(Access access) throws SQLException {
    String union =
        DATASET.in("SELECT a FROM [sandbox:ds.x], [sandbox:ds.y] // it's; a union?\nORDER BY a");
    try (Connection connection = access.connect()) {
      assertThat(Sql.column(connection, union)).containsExactly("1", "2", "3", "4", "5");
      assertThat(connection.nativeSQL(union)).contains("UNION ALL", "-- it's; a union?");
      assertThat(connection.nativeSQL(COMMA)).isEqualTo(COMMA);
    }
  }

  @ParameterizedTest
  @EnumSource
  void notesAreWarningsAndRefusalsNameTheConstruct(Access access) throws SQLException {
    try (Connection connection = access.connect("DefaultDataset=" + DATASET.name());
        Statement statement = connection.createStatement()) {
      statement.executeQuery("SELECT COUNT(DISTINCT a) FROM [x]").close();
      assertThat(statement.getWarnings().getMessage())
          .startsWith("[1:8] COUNT(DISTINCT) is now exact");
      assertThatThrownBy(() -> statement.executeQuery("SELECT HASH(a) FROM [x]"))
          .isInstanceOf(SQLSyntaxErrorException.class)
          .hasMessageContainingAll("[1:8]", "HASH has no equivalent", "\n       ^");
      assertThatThrownBy(() -> statement.executeQuery("SELECT a FROM [absent]"))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("42S02"));
    }
  }

  @Test
  void theCurrentUserIsTheSessionsUser() throws SQLException {
    try (Connection connection = Access.DIRECT.connect()) {
      assertThat(Sql.row(connection, "#legacySQL\nSELECT CURRENT_USER()"))
          .containsOnlyKeys("f0_")
          .containsValue(Sql.value(connection, "SELECT SESSION_USER()"));
    }
  }

  @Test
  void nativeModeSendsTheTextAsLegacySql() throws SQLException {
    String query = DATASET.in("SELECT a FROM [ds.x]");
    try (Scenario scenario = Shared.sandbox().scenario();
        Connection connection = Access.DIRECT.connect("LegacySql=native")) {
      // The sandbox does not run legacy SQL.
      assertThatThrownBy(() -> Sql.rows(connection, query)).isInstanceOf(SQLException.class);
      assertThat(scenario.requests(Call.JOBS_QUERY).get(0).json().toString())
          .contains(query, "\"useLegacySql\":true");
    }
  }

  @Test
  void aQueryReadsALegacyView() throws Exception {
    DATASET.createView("skus", "SELECT id, items.sku FROM [ds.nested]");
    try (Connection connection = Access.DIRECT.connect()) {
      assertThat(
              Sql.value(
                  connection, DATASET.in("SELECT COUNT(items.sku) WITHIN RECORD FROM [ds.skus]")))
          .isEqualTo("2");
    }
  }

  @Test
  void decoratorsAndMetaTablesRun() throws SQLException {
    Shared.sandbox()
        .execute(
            DATASET.in(
                """
                CREATE TABLE ds.day_20240301 AS SELECT 1 AS n;
                CREATE TABLE ds.day_20240303 AS SELECT 3 AS n;
                CREATE TABLE ds.ingested (n INT64) PARTITION BY _PARTITIONDATE;
                INSERT ds.ingested (_PARTITIONTIME, n) VALUES (TIMESTAMP '2024-03-01', 1), (TIMESTAMP '2024-03-02', 2);
                CREATE TABLE ds.growing AS SELECT 1 AS n"""));
    Shared.sandbox().advanceTime(Duration.ofSeconds(1));
    long between = Shared.sandbox().clock().millis();
    Shared.sandbox().advanceTime(Duration.ofSeconds(1));
    Shared.sandbox().execute(DATASET.in("INSERT ds.growing VALUES (2)"));
    String strict =
        "SELECT n FROM TABLE_DATE_RANGE_STRICT([day_], TIMESTAMP('2024-03-01'), DATE_ADD(TIMESTAMP('2024-03-01'), %d, 'DAY'))"
            .replace("[day_", "[" + DATASET.name() + ".day_");
    try (Connection connection = Access.DIRECT.connect()) {
      assertThat(Sql.column(connection, DATASET.in("SELECT n FROM [ds.growing@" + between + "]")))
          .containsExactly("1");
      assertThat(Sql.column(connection, DATASET.in("SELECT * FROM [ds.growing@" + between + "-]")))
          .containsExactly("2");
      assertThat(Sql.column(connection, DATASET.in("SELECT n FROM [ds.ingested$20240302]")))
          .containsExactly("2");
      assertThat(
              Sql.column(
                  connection,
                  DATASET.in("SELECT partition_id FROM [ds.ingested$__PARTITIONS_SUMMARY__]")))
          .containsExactlyInAnyOrder("20240301", "20240302");
      assertThat(
              Sql.column(
                  connection,
                  DATASET.in("SELECT row_count FROM [ds.__TABLES__] WHERE table_id = 'y'")))
          .containsExactly("3");
      assertThat(
              Sql.column(
                  connection,
                  DATASET.in(
                      "SELECT n FROM TABLE_QUERY(ds, 'table_id LIKE \"day%\" AND table_id = (SELECT MAX(table_id) FROM [ds.__TABLES__] WHERE table_id LIKE \"day%\")')")))
          .containsExactly("3");
      assertThat(Sql.column(connection, strict.formatted(0))).containsExactly("1");
      assertThatThrownBy(() -> Sql.column(connection, strict.formatted(2)))
          .hasMessageContaining("A day is missing");
    }
  }

  @Test
  void theProcedureTranslatesAndAnImportRunsLegacySql() throws SQLException {
    try (Connection connection = Access.REMOTE.connect()) {
      String translation =
          Sql.row(connection, "CALL bqgate.translate_legacy(query => ?)", COMMA).get("google_sql");
      assertThat(Sql.value(connection, translation)).isEqualTo("5");
      assertThat(
              Sql.row(
                      connection,
                      "CALL bqgate.translate_legacy('SELECT LAST(a) FROM [no.such]', infer_schema => TRUE)")
                  .get("notes"))
          .contains("LAST depends on the order");

      String target = "local." + DATASET.name();
      Sql.row(
          connection,
          "CALL bqgate.import_query(query => ?, target => ?, use_legacy_sql => TRUE)",
          DATASET.in("SELECT items.sku FROM ds.nested"),
          target);
      assertThat(Sql.column(connection, "SELECT items_sku FROM " + target))
          .containsExactlyInAnyOrder("p", "q");
    }
  }
}

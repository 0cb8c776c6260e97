package dev.bqgate.conformance.importing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Oracle;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.sandbox.fault.Call;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What imports send for awkward names and values, checked by Google's own implementation. */
class GeneratedSqlTest extends ImportFixture {
  private static final String COLUMN = "`from's # <名>`";

  /** For each cursor type, a lesser and a greater value. */
  private static final List<List<String>> VALUES =
      List.of(
          List.of("-9223372036854775807 - 1", "9223372036854775807"),
          List.of("CAST('-inf' AS FLOAT64)", "4.9e-324"),
          List.of("FALSE", "TRUE"),
          List.of("NUMERIC '-0.000000001'", "NUMERIC '1e28'"),
          List.of("BIGNUMERIC '1e-38'", "BIGNUMERIC '5e38'"),
          List.of("'\\'\\\\\\n\"` OR TRUE -- ?@x'", "'😀'"),
          List.of("b'\\x00\\'\\\\'", "b'\\xff'"),
          List.of("DATE '0001-01-01'", "DATE '9999-12-31'"),
          List.of("TIME '00:00:00.000001'", "TIME '23:59:59.999999'"),
          List.of("DATETIME '0001-01-01 00:00:00'", "DATETIME '2026-03-08 02:30:00.5'"),
          List.of(
              "TIMESTAMP '1969-12-31 23:59:59.999999+00'", "TIMESTAMP '9999-12-31 23:59:59+00'"),
          List.of("INTERVAL '-1-2 3 -4:5:6.000007' YEAR TO SECOND", "INTERVAL 1 DAY"),
          List.of(
              "RANGE<DATE> '[UNBOUNDED, 2026-01-01)'", "RANGE<DATE> '[2020-01-01, UNBOUNDED)'"));

  GeneratedSqlTest() {
    super(Database.H2);
  }

  @Test
  void everyOrderableTypeCanBeACursor() throws SQLException {
    assertThat(importEveryType()).hasSize(VALUES.size());
  }

  @Test
  @Tag("heavy")
  void theOracleFindsTheSameRows() throws Exception {
    for (Oracle.Verdict verdict : Oracle.run(importEveryType())) {
      assertThat(verdict.ok()).as("%s%n%s", verdict.message(), verdict.script()).isTrue();
      assertThat(verdict.output().stream().filter(line -> line.startsWith("[")))
          .as(verdict.script())
          .containsExactly("[2]", "[2]");
    }
  }

  @Test
  @Tag("heavy")
  void theOracleParsesTheStatementsOfTheOtherRoutes() throws Exception {
    bigQuery("CREATE TABLE $source AS SELECT 1 AS source, 2 AS " + COLUMN);
    String arguments =
        "incremental => 'appends', where => 'source > @n # why', parameters => '{\"n\": -1}',"
            + " export_to_gcs => true, gcs_bucket => 'sandbox'";
    importTable(arguments);
    importTable(arguments);

    assertThat(scenario.queries())
        .anyMatch(sql -> sql.contains("SYSTEM_TIME"))
        .anyMatch(sql -> sql.contains("APPENDS"));
    assertThat(Oracle.parse(scenario.queries())).allMatch(Oracle.Verdict::ok);
  }

  /**
   * Gives, for each type, a script that counts the rows that the restriction and the query find.
   */
  private List<String> importEveryType() throws SQLException {
    List<String> scripts = new ArrayList<>();
    for (List<String> values : VALUES) {
      String table = "`" + source + "-x " + scripts.size() + "`";
      String create = "CREATE TABLE %s AS SELECT %s AS %s".formatted(table, values.get(0), COLUMN);
      String insert = "INSERT %s VALUES (%s)".formatted(table, values.get(1));
      String query = "SELECT * FROM " + table + " # all";
      bigQuery(create);
      importBothWays(table, query, scripts.size());
      bigQuery(insert);
      scenario.clearLog();
      importBothWays(table, query, scripts.size());

      String restriction =
          scenario
              .requests(Call.CREATE_READ_SESSION)
              .get(0)
              .json()
              .findValue("rowRestriction")
              .asText();
      scripts.add(
          String.join(
              ";\n",
              create,
              insert,
              "SELECT COUNT(*) FROM " + table + " WHERE " + restriction,
              "SET @bqgate_from = " + values.get(0),
              "SELECT COUNT(*) FROM (" + scenario.queries().get(0) + ")"));
    }
    return scripts;
  }

  private void importBothWays(String table, String query, int number) throws SQLException {
    for (String call : List.of("import_table", "import_query")) {
      assertThat(
              Sql.row(
                  gateway,
                  "CALL bqgate." + call + "(?, ?, incremental_columns => ?)",
                  call.equals("import_table") ? table : query,
                  target + call + number,
                  COLUMN))
          .as(table)
          .containsEntry("rows_written", "1");
    }
  }
}

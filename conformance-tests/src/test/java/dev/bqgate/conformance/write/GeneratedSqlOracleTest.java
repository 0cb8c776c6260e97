package dev.bqgate.conformance.write;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Oracle;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Replays the statements that writes sent on Google's own GoogleSQL, and compares the rows. */
@Tag("heavy")
class GeneratedSqlOracleTest extends WriteFixture {
  private static final String COLUMNS = "(`select` INT64, d DATE, `a b` STRING, t INT64)";
  private static final String TARGET_ROWS =
      "(1, '2024-01-01', 'x', 0), (1, '2024-01-01', 'x', 1), (NULL, NULL, '', 2), (0, '2024-01-02', NULL, 3), (7, '2023-01-01', 'x', 4)";
  private static final String SOURCE_ROWS =
      "(1, '2024-01-01', 'x', 10), (1, '2024-01-01', 'x', 11), (NULL, NULL, '', 12), (NULL, '2024-01-02', NULL, 13), (2, '2024-01-03', 'y', 14)";
  private static final String RESULT =
      "SELECT TO_JSON_STRING(r) AS json FROM $.t AS r WHERE d IS NULL OR d >= '0001-01-01'";

  private final List<String> scripts = new ArrayList<>();
  private final List<List<String>> expected = new ArrayList<>();

  @Test
  void eachStatementGivesTheSameRows() throws Exception {
    local(
        "CREATE TABLE $source (\"select\" INT, d DATE, \"a b\" VARCHAR, t INT)",
        "INSERT INTO $source VALUES " + SOURCE_ROWS);
    String keys = ", key_columns => 'select, d, a b', order_by => 't DESC'";
    export("", "method => 'stream'");
    for (String mode : List.of("update", "delete", "update_then_insert", "delete_then_insert")) {
      export("", "write_mode => '" + mode + "'" + keys);
    }
    export("", "write_mode => 'update_then_insert', key_columns => 't'");
    export("", "table_action => 'replace'");
    export("", "table_action => 'replace', write_mode => 'update_then_insert'" + keys);
    export("", "table_action => 'recreate'");

    String filtered = " OPTIONS (require_partition_filter = TRUE)";
    export(filtered, "table_action => 'replace'");
    export(
        filtered, "write_mode => 'delete_then_insert', key_columns => 'select', order_by => 't'");
    putObject("a.csv", "5,2024-01-01,m,20\n");
    for (String target : List.of("$.t", "$.t$20240101")) {
      record(
          filtered,
          "(5, '2024-01-01', 'm', 20)",
          "transfer",
          "source => 'gs://sandbox/$/a.csv', write_disposition => 'MIRROR', target => '%s'"
              .formatted(target));
    }

    List<Oracle.Verdict> verdicts = Oracle.run(scripts);

    for (int i = 0; i < scripts.size(); i++) {
      Oracle.Verdict verdict = verdicts.get(i);
      assertThat(verdict.ok()).as("%s: %s", verdict.script(), verdict.message()).isTrue();
      List<String> output = verdict.output();
      assertThat(output.subList(output.indexOf("json STRING") + 1, output.size()))
          .as(verdict.script())
          .containsExactlyInAnyOrderElementsOf(expected.get(i));
    }
  }

  private void export(String tableOptions, String arguments) throws SQLException {
    record(
        tableOptions,
        SOURCE_ROWS,
        "export_table",
        "source => '$source', target => '$.t', " + arguments);
  }

  /** Runs a write on the sandbox, and notes what it sent and what the table then holds. */
  private void record(String tableOptions, String stagedRows, String procedure, String arguments)
      throws SQLException {
    execute(
        "DROP TABLE IF EXISTS $.t",
        "CREATE TABLE $.t " + COLUMNS + " PARTITION BY d" + tableOptions,
        "INSERT $.t VALUES " + TARGET_ROWS);
    scenario.clearLog();
    call(procedure, arguments);
    scripts.add(script(stagedRows, scenario.queries()));
    expected.add(
        rows(RESULT).stream().map(json -> "[\"" + json.replace("\"", "\\\"") + "\"]").toList());
  }

  private String script(String stagedRows, List<String> sent) {
    List<String> statements = new ArrayList<>();
    statements.addAll(List.of("CREATE TABLE p.$.t " + COLUMNS, "INSERT $.t VALUES " + TARGET_ROWS));
    statements.addAll(
        List.of("CREATE TABLE p.$.staged " + COLUMNS, "INSERT $.staged VALUES " + stagedRows));
    sent.forEach(
        sql ->
            statements.add(
                sql.replaceAll("_bqgate_staging_\\w+", "staged").replace("`sandbox.", "`p.")));
    statements.add(RESULT);
    return statements.stream().map(this::expand).collect(joining(";\n"));
  }
}

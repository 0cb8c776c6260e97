package dev.bqgate.conformance.write;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Oracle;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Replays the statements that exports sent on Google's own GoogleSQL, and compares the rows. */
@Tag("heavy")
class GeneratedSqlOracleTest extends WriteFixture {
  private static final String COLUMNS = "(`select` INT64, d DATE, `a b` STRING, t INT64)";
  private static final String TARGET_ROWS =
      "(1, '2024-01-01', 'x', 0), (1, '2024-01-01', 'x', 1), (NULL, NULL, '', 2), (0, '2024-01-02', NULL, 3), (7, '2023-01-01', 'x', 4)";
  private static final String SOURCE_ROWS =
      "(1, '2024-01-01', 'x', 10), (1, '2024-01-01', 'x', 11), (NULL, NULL, '', 12), (NULL, '2024-01-02', NULL, 13), (2, '2024-01-03', 'y', 14)";
  private static final String RESULT = "SELECT TO_JSON_STRING(r) AS json FROM $.t AS r";

  @Test
  void eachStatementGivesTheSameRows() throws Exception {
    local(
        "CREATE TABLE $source (\"select\" INT, d DATE, \"a b\" VARCHAR, t INT)",
        "INSERT INTO $source VALUES " + SOURCE_ROWS);
    String keys = ", key_columns => 'select, d, a b', order_by => 't DESC'";
    List<String> cases =
        List.of(
            "method => 'stream'",
            "write_mode => 'update'" + keys,
            "write_mode => 'delete'" + keys,
            "write_mode => 'update_then_insert'" + keys,
            "write_mode => 'delete_then_insert'" + keys,
            "write_mode => 'update_then_insert', key_columns => 't'",
            "table_action => 'replace'",
            "table_action => 'replace', write_mode => 'update_then_insert'" + keys,
            "table_action => 'recreate'");
    List<String> scripts = new ArrayList<>();
    List<List<String>> expected = new ArrayList<>();
    for (String arguments : cases) {
      execute(
          "DROP TABLE IF EXISTS $.t",
          "CREATE TABLE $.t " + COLUMNS + " PARTITION BY d",
          "INSERT $.t VALUES " + TARGET_ROWS);
      scenario.clearLog();
      call("export_table", "source => '$source', target => '$.t', " + arguments);
      scripts.add(script(scenario.queries()));
      expected.add(
          rows(RESULT).stream().map(json -> "[\"" + json.replace("\"", "\\\"") + "\"]").toList());
    }

    List<Oracle.Verdict> verdicts = Oracle.run(scripts);

    for (int i = 0; i < cases.size(); i++) {
      Oracle.Verdict verdict = verdicts.get(i);
      assertThat(verdict.ok()).as("%s: %s", verdict.script(), verdict.message()).isTrue();
      List<String> output = verdict.output();
      assertThat(output.subList(output.indexOf("json STRING") + 1, output.size()))
          .as(cases.get(i))
          .containsExactlyInAnyOrderElementsOf(expected.get(i));
    }
  }

  private String script(List<String> sent) {
    List<String> statements = new ArrayList<>();
    statements.addAll(List.of("CREATE TABLE p.$.t " + COLUMNS, "INSERT $.t VALUES " + TARGET_ROWS));
    statements.addAll(
        List.of("CREATE TABLE p.$.staged " + COLUMNS, "INSERT $.staged VALUES " + SOURCE_ROWS));
    sent.forEach(
        sql ->
            statements.add(
                sql.replaceAll("_bqgate_staging_\\w+", "staged").replace("`sandbox.", "`p.")));
    statements.add(RESULT);
    return statements.stream().map(this::expand).collect(joining(";\n"));
  }
}

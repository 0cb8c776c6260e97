package dev.bqgate.conformance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Gate;
import dev.bqgate.sandbox.fault.Scenario;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryCommandTest {
  private static final String VALUES =
      "SELECT -1.5 AS n, '=1+1' AS formula, '' AS blank, CAST(NULL AS STRING) AS none, '東京,\\n\"' AS text, [STRUCT(1 AS a)] AS nested";

  @TempDir Path folder;

  @Test
  void printsATableInWhichNoCharacterReachesTheTerminalRaw() throws Exception {
    assertThat(
            query(
                    "SELECT 12 AS n, '東京\\x1b' AS text UNION ALL SELECT NULL, 'a\\nb' ORDER BY n DESC")
                .run()
                .success())
        .isEqualTo(
            """
            +------+----------+
            |    n | text     |
            +------+----------+
            |   12 | 東京\\x1b |
            | NULL | a\\nb     |
            +------+----------+
            """);
  }

  @Test
  void csvStaysTextInASpreadsheetUnlessRaw() throws Exception {
    String expected =
        "n,formula,blank,none,text,nested\n-1.5,%s=1+1,\"\",,\"東京,\n\"\"\",\"[{\"\"a\"\":1}]\"\n";
    assertThat(query(VALUES, "--format", "csv").run().success()).isEqualTo(expected.formatted("'"));
    assertThat(query(VALUES, "--format", "csv", "--raw").run().success())
        .isEqualTo(expected.formatted(""));
  }

  @Test
  void anEmptyResultKeepsItsHeaderOrSchema() throws Exception {
    String empty = "SELECT 1 AS n FROM UNNEST([1]) WHERE FALSE";
    assertThat(query(empty, "--format", "csv").run().success()).isEqualTo("n\n");
    try (Child child = query(empty, "--format", "arrow").start()) {
      child.await().success();
      try (var allocator = new RootAllocator();
          var reader = new ArrowStreamReader(Files.newInputStream(child.outFile()), allocator)) {
        assertThat(reader.getVectorSchemaRoot().getSchema())
            .hasToString("Schema<n: Int(64, true)>");
      }
    }
  }

  @Test
  void takesItsStatementAndParametersFromFilesAndOptions() throws Exception {
    Path sql =
        Files.writeString(
            folder.resolve("q.sql"),
            "\uFEFFSELECT @n + 1 AS n, @code AS code, @day AS day,\r\n@ids AS ids, @doc AS doc, @note AS note;\r\n");
    Path doc = Files.writeString(folder.resolve("doc.json"), "\uFEFF{\"a\":[1]}");
    Path note = Files.writeString(folder.resolve("note.json"), "{not json");
    try (Scenario scenario = Shared.sandbox().scenario()) {
      String printed =
          query(
                  "--file",
                  sql.toString(),
                  "--format",
                  "json",
                  "--label",
                  "team=data",
                  "--param",
                  "n=41",
                  "--param",
                  "code=x' OR 1=1",
                  "--param",
                  "day:DATE=2024-02-29",
                  "--param",
                  "ids:ARRAY<INT64>=[1,2]",
                  "--param-file",
                  "doc=" + doc,
                  "--param-file",
                  "note=" + note)
              .run()
              .success();
      assertThat(printed)
          .isEqualTo(
              "{\"n\":42,\"code\":\"x' OR 1=1\",\"day\":\"2024-02-29\",\"ids\":[1,2],\"doc\":{\"a\":[1]},\"note\":\"{not json\"}\n");
      assertThat(scenario.requests(Call.JOBS_QUERY))
          .last()
          .satisfies(
              request -> assertThat(request.json().at("/labels/team").asText()).isEqualTo("data"));
    }
  }

  @Test
  void aFailureIsOneMessageAndExitCodeOne() throws Exception {
    Child.Outcome outcome = query("SELECT nope").run();
    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.err()).startsWith("bqgate: ").contains("nope").doesNotContain("\tat ");
  }

  @Test
  void controlCCancelsTheJob() throws Exception {
    try (Scenario scenario = Shared.sandbox().scenario()) {
      Gate running = scenario.once(Call.JOB_RUN).hold();
      try (Child child = query("SELECT 1").start()) {
        running.awaitArrival();
        // A process that a build starts in the background ignores INT; TERM takes the same path.
        child.signal("TERM");
        assertThat(child.await().exitCode()).isNotZero();
      }
      assertThat(scenario.requests(Call.JOBS_CANCEL)).isNotEmpty();
    }
  }

  @Test
  void aTimeoutCancelsTheJob() throws Exception {
    try (Scenario scenario = Shared.sandbox().scenario()) {
      scenario.once(Call.JOB_RUN).hold();
      assertThat(query("SELECT 1", "--timeout", "1s").run().err()).contains("time limit");
      assertThat(scenario.requests(Call.JOBS_CANCEL))
          .hasSameSizeAs(scenario.requests(Call.JOB_RUN));
    }
  }

  private static Command query(String... arguments) {
    return Command.bqgate(
        Stream.concat(Stream.of("query", "--url", Shared.bigQueryUrl()), Stream.of(arguments))
            .toArray(String[]::new));
  }
}

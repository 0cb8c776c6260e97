package dev.bqgate.conformance.legacy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.cli.Main;
import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.Sql;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TranslateCommandTest {
  @TempDir Path folder;

  @Test
  void standardInputIsTranslatedToStandardOutput() throws Exception {
    Child.Outcome outcome =
        Command.bqgate("translate", "--infer-schema")
            .input("\uFEFFSELECT 'é' + name AS n // café\r\nFROM [p:d.t]\r\n")
            .run();

    assertThat(outcome.success())
        .endsWith("SELECT CONCAT('é', name) AS n  -- café\nFROM p.d.t\n")
        .startsWith("-- Assumed STRING: name\n");
    assertThat(outcome.err()).endsWith("1 translated, 0 with notes, 0 refused\n");
  }

  @Test
  void aFolderIsTranslatedFileByFileAndARefusalFailsTheCommand() throws IOException {
    write("schemas/d/t.json", "[{\"name\": \"x\", \"type\": \"FLOAT\", \"mode\": \"NULLABLE\"}]");
    write("schemas/p:d.broken.json", "Table p:d.broken");
    write("in/plain.sql", "SELECT INTEGER(x) AS n FROM [p:d.t]");
    write("in/daily/noted.SQL", "SELECT RAND(1) FROM d.t");
    write("in/hashed.sql", "SELECT HASH(x) FROM d.t");
    write("in/unreadable.sql", "SELECT x FROM d.broken");
    write("in/readme.txt", "Not a query");

    Child.Outcome outcome =
        translate(path("in"), "--schemas", path("schemas"), "--out", path("out"));

    assertThat(outcome.exitCode()).isOne();
    assertThat(outcome.err())
        .contains(
            "noted.SQL: note [1:8] GoogleSQL's RAND",
            "hashed.sql: Cannot translate legacy SQL at [1:8]",
            "broken.json is not a schema")
        .endsWith("2 translated, 1 with notes, 2 refused\n");
    assertThat(folder.resolve("out/plain.sql"))
        .hasContent("SELECT SAFE_CAST(TRUNC(x) AS INT64) AS n\nFROM p.d.t\n");
    assertThat(folder.resolve("out/daily/noted.SQL")).exists();
    assertThat(folder.resolve("out/hashed.sql")).doesNotExist();
  }

  @Test
  void noFileIsOverwrittenByMistake() throws IOException {
    write("a/q.sql", "SELECT 1");
    write("b/q.sql", "SELECT 2");

    assertThat(translate(path("a"), "--infer-schema", "--out", path("a")).err())
        .contains("would overwrite the legacy query");
    assertThat(
            translate(path("a/q.sql"), path("b/q.sql"), "--infer-schema", "--out", path("out"))
                .err())
        .contains("would be written to");
    assertThat(folder.resolve("a/q.sql")).hasContent("SELECT 1");
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @ParameterizedTest
  @EnumSource(names = {"DIRECT", "REMOTE"})
  void aConnectionGivesSchemasAndTheDdlOfViewsRuns(Access access) throws Exception {
    LegacyDataset dataset = LegacyDataset.create();
    dataset.createView(
        "a_counts", "SELECT id, COUNT(items.sku) WITHIN RECORD AS n FROM [sandbox:ds.b_skus]");
    dataset.createView(
        "b_skus", "SELECT id, items.sku FROM [sandbox:ds.nested] WHERE items.sku = 'q'");
    write("good.sql", dataset.in("SELECT items.sku FROM [ds.nested]"));
    write("missing.sql", dataset.in("SELECT a FROM [ds.absent]"));

    Child.Outcome queries = translate(path("good.sql"), path("missing.sql"), "--url", access.url());
    assertThat(queries.out()).contains("LEFT JOIN UNNEST(nested.items)");
    assertThat(queries.err())
        .contains("absent was not found")
        .endsWith("1 translated, 0 with notes, 1 refused\n");

    String ddl = translate("--views", dataset.name(), "--url", access.url()).success();
    assertThat(ddl).containsSubsequence("b_skus` AS", "a_counts` AS");
    try (Connection connection = Access.DIRECT.connect()) {
      Sql.execute(connection, ddl);
      assertThat(Sql.value(connection, dataset.in("SELECT n FROM ds.a_counts"))).isEqualTo("1");
    }
  }

  private static Child.Outcome translate(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        Main.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(
                Stream.concat(Stream.of("translate"), Stream.of(arguments)).toArray(String[]::new));
    return new Child.Outcome(
        exitCode, out.toString().replace("\r\n", "\n"), err.toString().replace("\r\n", "\n"));
  }

  private String path(String name) {
    return folder.resolve(name).toString();
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }
}

package dev.bqgate.conformance.legacy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.cli.legacy.SchemaFolder;
import dev.bqgate.conformance.support.Checkout;
import dev.bqgate.conformance.support.Oracle;
import dev.bqgate.dialect.legacy.LegacyTranslator;
import dev.bqgate.dialect.legacy.report.TranslationException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Measures the translator on a folder of real legacy queries, which are not part of this project.
 * Name it with {@code -Dbqgate.legacyQueries=DIR}.
 */
@Tag("heavy")
class RealQueriesTest {
  @Test
  void nineteenInTwentyTranslateWithoutSchemasIntoTextThatParses() throws Exception {
    String folder = System.getProperty("bqgate.legacyQueries");
    if (folder == null) {
      throw Checkout.skipped("bqgate.legacyQueries names no folder of real legacy queries");
    }
    List<Path> files = SchemaFolder.filesUnder(Path.of(folder), ".sql");
    List<String> translations = new ArrayList<>();
    for (Path file : files) {
      try {
        translations.add(
            LegacyTranslator.inferringSchemas().translate(Files.readString(file)).sql());
      } catch (TranslationException e) {
        System.out.println(file.getFileName() + ": " + e.problem());
      }
    }
    System.out.printf("%d of %d translated%n", translations.size(), files.size());
    assertThat(Oracle.parse(translations)).allMatch(Oracle.Verdict::ok);
    assertThat(translations.size() * 20).isGreaterThanOrEqualTo(files.size() * 19).isPositive();
  }
}

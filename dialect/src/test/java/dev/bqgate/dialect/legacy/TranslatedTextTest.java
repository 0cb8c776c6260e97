package dev.bqgate.dialect.legacy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.syntax.parser.GoogleSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Each case in {@code translations.txt} is a legacy query and its exact translation. They cover the
 * form of the output, and what can run only on BigQuery. The conformance tests execute the rest.
 */
class TranslatedTextTest {
  private static final Path FILE =
      Path.of(
          System.getProperty("bqgate.root", ".."),
          "dialect/src/test/resources/dev/bqgate/dialect/legacy/translations.txt");
  private static final String ARROW = "\n=>\n";

  @TestFactory
  Stream<DynamicTest> eachQueryTranslatesAsRecorded() throws IOException {
    List<String> cases =
        Arrays.stream(Files.readString(FILE).split("(?m)^== ", -1))
            .skip(1)
            .map(String::strip)
            .toList();
    if (Boolean.getBoolean("golden.update")) {
      Files.writeString(
          FILE, cases.stream().map(one -> "== " + actual(one) + "\n").collect(joining("\n")));
    }
    return cases.stream()
        .map(
            one ->
                DynamicTest.dynamicTest(
                    one.lines().findFirst().orElseThrow(),
                    () ->
                        assertThat(actual(one))
                            .as("to accept, rerun with -Dgolden.update=true")
                            .isEqualTo(one)));
  }

  private static String actual(String recorded) {
    String question = recorded.split(ARROW, 2)[0];
    String[] nameAndQuery = question.split("\n", 2);
    TestSchemas schemas =
        new TestSchemas()
            .view("recent", "SELECT id, items.sku FROM [d.orders] WHERE id > 1 // new ones")
            .view("loop", "SELECT id FROM [d.loop]")
            .view("hashed", "SELECT HASH(id) FROM [d.t]");
    LegacyTranslator translator =
        (nameAndQuery[0].contains("(inferred)")
                ? LegacyTranslator.inferringSchemas()
                : LegacyTranslator.using(schemas))
            .flatteningResults(!nameAndQuery[0].contains("(unflattened)"));
    try {
      Translation translation = translator.translate(nameAndQuery[1]);
      GoogleSql.parseScript(translation.sql());
      return question
          + ARROW
          + translation.sql()
          + translation.noteTexts().stream().map(note -> "\nNote " + note).collect(joining());
    } catch (TranslationException e) {
      return question + ARROW + e.getMessage();
    }
  }
}

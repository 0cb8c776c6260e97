package dev.bqgate.sandbox.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.sandbox.engine.function.library.Builtins;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SqlPageTest {
  /** The page gives these as one pattern. */
  private static final Pattern OF_TIMES =
      Pattern.compile("(FORMAT_|PARSE_)?(DATE|TIME|DATETIME|TIMESTAMP)(_ADD|_SUB|_DIFF|_TRUNC)?");

  @Test
  void thePageListsEveryFunction() throws IOException {
    String page =
        Files.readString(Path.of(System.getProperty("bqgate.root"), "docs", "sandbox-sql.md"));

    assertThat(Builtins.LIBRARY.names())
        .filteredOn(
            name ->
                name.matches("[\\w.]+")
                    && !name.equals("LIKE")
                    && !OF_TIMES.matcher(name).matches())
        .allSatisfy(name -> assertThat(page.contains("`" + name + "`")).as(name).isTrue());
  }
}

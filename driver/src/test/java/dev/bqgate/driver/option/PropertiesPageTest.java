package dev.bqgate.driver.option;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.driver.option.Option.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Keeps the tables of docs/properties.md equal to the option table. */
class PropertiesPageTest {
  private static final String MARK =
      "<!-- The rest is generated from Options.java by PropertiesPageTest. -->\n";

  @Test
  void thePageListsEveryOption() throws IOException {
    Path page = Path.of(System.getProperty("bqgate.root"), "docs", "properties.md");
    String text = Files.readString(page);
    String expected =
        text.substring(0, text.indexOf(MARK) + MARK.length())
            + table(
                Scope.SESSION,
                "Session options",
                "Any connection can set these, a gateway's client included.")
            + table(
                Scope.OPERATOR,
                "Operator options",
                "These belong in a direct or embedded URL, or in a gateway's own BigQuery URL. A gateway refuses them from a client.")
            + table(
                Scope.LOCAL,
                "Local options",
                "These act on the connections that this process makes, to Google or to a gateway. They are not passed on as settings.")
            + table(
                Scope.IGNORED,
                "Accepted and ignored",
                "Other drivers have these. They give no warning.");
    if (Boolean.getBoolean("golden.update")) {
      Files.writeString(page, expected);
    }
    assertThat(page).as("to accept, rerun with -Dgolden.update=true").content().isEqualTo(expected);
  }

  @Test
  void everyNameIsUniqueAndEveryDefaultIsValid() {
    for (Option<?> option : Options.all()) {
      assertThat(Options.find(option.key())).containsSame(option);
      option.aliases().forEach(alias -> assertThat(Options.find(alias)).containsSame(option));
      assertThat((Object) Settings.defaults().get(option)).isNotNull();
    }
  }

  private static String table(Scope scope, String title, String introduction) {
    StringBuilder table = new StringBuilder("\n## " + title + "\n\n" + introduction + "\n\n");
    table.append("| Key | Default | Meaning |\n|---|---|---|\n");
    for (Option<?> option : Options.all()) {
      if (option.scope() == scope) {
        table.append("| `").append(option.key()).append('`');
        option.aliases().forEach(alias -> table.append(", `").append(alias).append('`'));
        table
            .append(" | ")
            .append(option.defaultText().isEmpty() ? "" : "`" + option.defaultText() + "`");
        table
            .append(" | ")
            .append(option.help())
            .append(option.secret() ? " Secret." : "")
            .append(" |\n");
      }
    }
    return table.toString();
  }
}

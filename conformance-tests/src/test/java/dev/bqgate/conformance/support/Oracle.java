package dev.bqgate.conformance.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Google's own GoogleSQL implementation, from the reference material. It is slow to start, so a
 * test passes all its scripts in one call and is tagged heavy.
 */
public final class Oracle {
  private static final int BROKEN_TOOL = 2;

  /**
   * What came of one script.
   *
   * @param status {@code ok}, {@code invalid} or {@code unsupported}
   * @param output the lines that its queries printed: for each, the columns and then the rows
   */
  public record Verdict(String script, String status, String message, List<String> output) {
    public boolean ok() {
      return status.equals("ok");
    }
  }

  private Oracle() {}

  public static List<Verdict> parse(List<String> scripts) throws IOException, InterruptedException {
    return call("parse", scripts);
  }

  /** Runs each script on its own, initially empty, tables. */
  public static List<Verdict> run(List<String> scripts) throws IOException, InterruptedException {
    return call("run", scripts);
  }

  private static List<Verdict> call(String verb, List<String> scripts)
      throws IOException, InterruptedException {
    Path folder = Scratch.folder();
    List<String> words =
        new ArrayList<>(List.of(Checkout.shared("tools/googlesql-oracle/oracle").toString(), verb));
    for (int i = 0; i < scripts.size(); i++) {
      words.add(Files.writeString(folder.resolve(i + ".sql"), scripts.get(i)).toString());
    }
    Child.Outcome outcome = Command.of(words.toArray(String[]::new)).run();
    assertThat(outcome.exitCode()).as(outcome.err()).isNotEqualTo(BROKEN_TOOL);

    Pattern ending =
        Pattern.compile(
            "(ok|invalid|unsupported) "
                + Pattern.quote(folder.toString())
                + "/\\d+\\.sql(?:: (.*))?");
    List<Verdict> verdicts = new ArrayList<>();
    List<String> output = new ArrayList<>();
    for (String line : outcome.out().lines().toList()) {
      Matcher end = ending.matcher(line);
      if (end.matches()) {
        verdicts.add(
            new Verdict(
                scripts.get(verdicts.size()),
                end.group(1),
                Objects.toString(end.group(2), ""),
                List.copyOf(output)));
        output.clear();
      } else {
        output.add(line);
      }
    }
    assertThat(verdicts).as(outcome.err()).hasSameSizeAs(scripts);
    return verdicts;
  }
}

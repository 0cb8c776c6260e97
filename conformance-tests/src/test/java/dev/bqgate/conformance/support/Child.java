package dev.bqgate.conformance.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;

/** A running child process. Closing it kills it and what it started. */
public final class Child implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final Process process;
  private final Path out;
  private final Path err;

  /** How a process ended, and what it wrote. */
  public record Outcome(int exitCode, String out, String err) {
    /** The standard output of a process that must have exited with 0. */
    public String success() {
      assertThat(exitCode).as("exit code, after%n%s%n%s", out, err).isZero();
      return out;
    }
  }

  Child(Process process, Path out, Path err) {
    this.process = process;
    this.out = out;
    this.err = err;
  }

  public Process process() {
    return process;
  }

  /** The file that takes its standard output. */
  public Path outFile() {
    return out;
  }

  /** Waits for a whole line of output that starts with the prefix, and gives the rest of it. */
  public String awaitLine(String prefix) throws IOException {
    Pattern line = Pattern.compile("(?m)^" + Pattern.quote(prefix) + "(.*)\\R");
    Awaitility.await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(20))
        .until(() -> !process.isAlive() || line.matcher(read(out)).find());
    Matcher found = line.matcher(read(out));
    assertThat(found.find()).as("a line '%s' in%n%s%n%s", prefix, read(out), read(err)).isTrue();
    return found.group(1);
  }

  public Outcome await() throws IOException, InterruptedException {
    boolean ended = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    assertThat(ended).as("the process ends, after%n%s", read(err)).isTrue();
    return new Outcome(process.exitValue(), read(out), read(err));
  }

  /** Sends a signal by name, such as INT or TERM. */
  public void signal(String name) throws IOException, InterruptedException {
    Command.of("sh", "-c", "kill -" + name + " " + process.pid()).run().success();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}

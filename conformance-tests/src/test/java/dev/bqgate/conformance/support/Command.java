package dev.bqgate.conformance.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real child process to run: any program, a JVM, or the {@code bqgate} command. */
public final class Command {
  private final ProcessBuilder builder;
  private byte[] input = new byte[0];

  private Command(List<String> words) {
    builder = new ProcessBuilder(words);
    builder.environment().put("NO_GCE_CHECK", "true");
    // No child may find the developer's own Google credentials.
    builder.environment().remove("GOOGLE_APPLICATION_CREDENTIALS");
    builder.environment().put("CLOUDSDK_CONFIG", Scratch.folder().toString());
  }

  public static Command of(String... words) {
    return new Command(List.of(words));
  }

  /** A main class on the tests' class path, in a JVM outside UTC that has no other flags. */
  public static Command java(List<String> jvmFlags, String mainClass, String... arguments) {
    return java(System.getProperty("java.class.path"), jvmFlags, mainClass, arguments);
  }

  public static Command java(
      String classPath, List<String> jvmFlags, String mainClass, String... arguments) {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(List.of("-XX:+UseSerialGC", "-Duser.timezone=Asia/Tokyo"));
    words.addAll(jvmFlags);
    words.addAll(List.of("-cp", classPath, mainClass));
    words.addAll(List.of(arguments));
    return new Command(words);
  }

  /** The {@code bqgate} command, set to start quickly. */
  public static Command bqgate(String... arguments) {
    return bqgate(List.of("-XX:TieredStopAtLevel=1"), arguments);
  }

  public static Command bqgate(List<String> jvmFlags, String... arguments) {
    List<String> flags = new ArrayList<>(jvmFlags);
    // The distribution's manifest does this for the sandbox.
    flags.add("--add-opens=java.base/java.nio=ALL-UNNAMED");
    flags.add("-Duser.home=" + Scratch.folder());
    return java(flags, "dev.bqgate.cli.Main", arguments);
  }

  public Command input(String text) {
    return input(text.getBytes(UTF_8));
  }

  public Command input(byte[] bytes) {
    input = bytes.clone();
    return this;
  }

  public Command environment(String name, String value) {
    builder.environment().put(name, value);
    return this;
  }

  public Command directory(Path directory) {
    builder.directory(directory.toFile());
    return this;
  }

  public Child start() throws IOException {
    Path folder = Scratch.folder();
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    builder.redirectInput(Files.write(folder.resolve("in"), input).toFile());
    return new Child(
        builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start(), out, err);
  }

  /** Runs it to its end, whatever its exit code. */
  public Child.Outcome run() throws IOException, InterruptedException {
    try (Child child = start()) {
      return child.await();
    }
  }
}

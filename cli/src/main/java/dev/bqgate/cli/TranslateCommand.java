package dev.bqgate.cli;

import static java.util.Objects.requireNonNull;

import dev.bqgate.cli.legacy.Outcome;
import dev.bqgate.cli.legacy.SchemaFolder;
import dev.bqgate.cli.legacy.Translator;
import dev.bqgate.dialect.syntax.Scripts;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "translate",
    description = "Translates legacy SQL to GoogleSQL. Exits with 1 if anything is refused.")
final class TranslateCommand implements Callable<Integer> {
  private static final Path STANDARD_INPUT = Path.of("-");

  /** A file, and where its translation goes below {@code --out}. */
  private record Input(Path file, Path name) {}

  @Parameters(
      paramLabel = "FILE",
      description = "A query, or a folder of .sql files. Default: standard input.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Writes each translation there, under its input's name.")
  private @Nullable Path out;

  @Option(
      names = "--schemas",
      paramLabel = "DIR",
      description =
          "Reads schemas from files such as DIR/dataset.table.json, as 'bq show --schema' prints them.")
  private @Nullable Path schemas;

  @Option(
      names = "--infer-schema",
      description =
          "Infers types and repetition from each query, and states the assumptions in comments.")
  private boolean inferSchema;

  @Option(
      names = "--no-flatten-results",
      description =
          "Keeps records and arrays in the result, for jobs that ran with flattenResults off.")
  private boolean noFlatten;

  @Option(
      names = "--views",
      paramLabel = "DATASET",
      description = "Prints the DDL that replaces the dataset's legacy views, in dependency order.")
  private @Nullable String views;

  @Mixin private ConnectionOptions connection = new ConnectionOptions();

  @Spec private @Nullable CommandSpec command;

  private int translated;
  private int withNotes;
  private int refused;

  @Override
  public Integer call() throws SQLException, IOException {
    if (inferSchema && (schemas != null || views != null)) {
      throw usage("--infer-schema cannot be combined with --schemas or --views.");
    }
    if (views != null && (!files.isEmpty() || out != null)) {
      throw usage("--views takes no files and no --out: it prints one script.");
    }
    List<Input> inputs = views == null ? inputs() : List.of();
    try (Translator translator = translator()) {
      if (views != null) {
        for (Map.Entry<String, Outcome> view : translator.views(views).entrySet()) {
          String ddl = report(view.getKey(), view.getValue());
          if (ddl != null) {
            print(ddl + "\n");
          }
        }
      }
      for (Input input : inputs) {
        translate(input, translator, inputs.size() > 1);
      }
    }
    spec()
        .commandLine()
        .getErr()
        .printf("%d translated, %d with notes, %d refused%n", translated, withNotes, refused);
    return refused == 0 ? 0 : 1;
  }

  private Translator translator() throws IOException, SQLException {
    if (inferSchema || schemas != null) {
      return Translator.offline(
          schemas == null ? null : new SchemaFolder(schemas, TextFiles::read));
    }
    return Translator.connected(connection.settings());
  }

  /** Checks every input and output before anything is written. */
  private List<Input> inputs() throws IOException {
    List<Input> inputs = new ArrayList<>();
    for (Path given : files.isEmpty() ? List.of(STANDARD_INPUT) : files) {
      if (Files.isDirectory(given)) {
        List<Path> found = new ArrayList<>(SchemaFolder.filesUnder(given, ".sql"));
        // An earlier run's translations are not input.
        found.removeIf(file -> out != null && !isWithin(given, out) && isWithin(file, out));
        if (found.isEmpty()) {
          throw new IOException(given + " holds no .sql file.");
        }
        found.forEach(file -> inputs.add(new Input(file, given.relativize(file))));
      } else {
        inputs.add(
            new Input(
                given, given.equals(STANDARD_INPUT) ? Path.of("stdin.sql") : given.getFileName()));
      }
    }
    if (out != null) {
      checkOutputs(inputs, out);
    }
    return inputs;
  }

  private void checkOutputs(List<Input> inputs, Path folder) throws IOException {
    Set<Path> sources = new HashSet<>();
    for (Input input : inputs) {
      sources.add(Files.exists(input.file()) ? input.file().toRealPath() : input.file());
    }
    Map<Path, Path> writers = new HashMap<>();
    for (Input input : inputs) {
      Path target = folder.resolve(input.name());
      Path other = writers.put(input.name(), input.file());
      if (other != null) {
        throw usage(
            "Both %s and %s would be written to %s. Give the folder that holds them instead."
                .formatted(other, input.file(), target));
      }
      if (Files.exists(target) && sources.contains(target.toRealPath())) {
        throw usage(
            "The translation would overwrite the legacy query "
                + target
                + ". Choose another --out.");
      }
    }
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw usage("--out " + folder + " is not a folder.");
    }
  }

  private static boolean isWithin(Path path, Path folder) {
    return path.toAbsolutePath().normalize().startsWith(folder.toAbsolutePath().normalize());
  }

  private void translate(Input input, Translator translator, boolean several)
      throws SQLException, IOException {
    Outcome outcome;
    try {
      outcome = translator.query(TextFiles.read(input.file()), !noFlatten);
    } catch (IOException e) {
      outcome = Outcome.refused(e.getMessage());
    } catch (UncheckedIOException e) {
      outcome = Outcome.refused(requireNonNull(e.getCause()).getMessage());
    }
    String name = input.file().equals(STANDARD_INPUT) ? "standard input" : input.file().toString();
    String sql = report(name, outcome);
    if (sql != null && out != null) {
      Path target = out.resolve(input.name()).toAbsolutePath();
      Files.createDirectories(requireNonNull(target.getParent()));
      Files.writeString(target, sql.stripTrailing() + "\n");
    } else if (sql != null) {
      print(
          several
              ? "-- " + name.replaceAll("\\R", " ") + "\n" + Scripts.terminated(sql) + "\n"
              : sql.stripTrailing());
    }
  }

  /** Counts the outcome, shows its notes or refusal, and returns its SQL. */
  private @Nullable String report(String name, Outcome outcome) {
    PrintWriter err = spec().commandLine().getErr();
    outcome.notes().forEach(note -> err.println(name + ": note " + note));
    if (outcome.refusal() != null) {
      err.println(name + ": " + outcome.refusal());
      refused++;
    } else {
      translated++;
      withNotes += outcome.notes().isEmpty() ? 0 : 1;
    }
    return outcome.sql();
  }

  private void print(String text) throws IOException {
    PrintWriter stdout = spec().commandLine().getOut();
    stdout.println(text);
    if (stdout.checkError()) {
      throw new IOException("Standard output cannot be written.");
    }
  }

  private ParameterException usage(String message) {
    return new ParameterException(spec().commandLine(), message);
  }

  private CommandSpec spec() {
    return requireNonNull(command);
  }
}

package dev.bqgate.gateway.transfer.loading;

import dev.bqgate.driver.backend.SqlState;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The formats of files, under the names that BigQuery's jobs give them. */
public enum FileFormat {
  CSV("csv", "tsv"),
  NEWLINE_DELIMITED_JSON("json", "jsonl", "ndjson"),
  AVRO("avro"),
  PARQUET("parquet"),
  ORC("orc");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> extensions;

  FileFormat(String... extensions) {
    this.extensions = List.of(extensions);
  }

  /** Reads a format's name or one of its extensions. */
  public static FileFormat parse(String text) {
    return named(text)
        .orElseThrow(() -> new IllegalArgumentException("must be CSV, JSON, AVRO, PARQUET or ORC"));
  }

  /** The format that a file's extension stands for, before any {@code .gz}. */
  public static Optional<FileFormat> of(String fileName) {
    String name = isGzipped(fileName) ? fileName.substring(0, fileName.lastIndexOf('.')) : fileName;
    return name.contains(".") ? named(name.substring(name.lastIndexOf('.') + 1)) : Optional.empty();
  }

  /**
   * The format that all the files' extensions stand for.
   *
   * @param fallback the format of a file whose extension says nothing; null if that is an error
   * @param argument what the user sets to decide
   */
  public static FileFormat of(List<InputFile> files, @Nullable FileFormat fallback, String argument)
      throws SQLException {
    FileFormat first = of(files.get(0).name()).orElse(fallback);
    for (InputFile file : files) {
      FileFormat format = of(file.name()).orElse(fallback);
      if (format == null) {
        throw SqlState.INVALID_ARGUMENT.error(
            "The name of %s does not tell its format. Set %s.".formatted(file.name(), argument));
      } else if (format != first) {
        throw SqlState.INVALID_ARGUMENT.error(
            "%s and %s differ in format. Load them apart, or set %s."
                .formatted(files.get(0).name(), file.name(), argument));
      }
    }
    return Objects.requireNonNull(first);
  }

  public static boolean isGzipped(String fileName) {
    return fileName.toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  private static Optional<FileFormat> named(String word) {
    for (FileFormat format : values()) {
      if (format.name().equalsIgnoreCase(word)
          || format.extensions.contains(word.toLowerCase(Locale.ROOT))) {
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }

  public boolean isText() {
    return this == CSV || this == NEWLINE_DELIMITED_JSON;
  }
}

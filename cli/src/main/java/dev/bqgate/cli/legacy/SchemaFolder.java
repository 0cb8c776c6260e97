package dev.bqgate.cli.legacy;

import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.bigquery.model.Table;
import dev.bqgate.dialect.legacy.schema.Schemas;
import dev.bqgate.dialect.legacy.schema.TablePath;
import dev.bqgate.dialect.legacy.schema.TableSchema;
import dev.bqgate.driver.bigquery.legacy.RestSchemas;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Schemas from a folder of JSON files, each named {@code [[project.]dataset.]table.json}, where a
 * subfolder or a colon may stand for a dot. A file holds what {@code bq show --schema} or {@code bq
 * show --format=json} prints.
 */
public final class SchemaFolder implements Schemas {
  /** Reads a file as text. */
  public interface Reader {
    String read(Path file) throws IOException;
  }

  private static final String EXTENSION = ".json";

  private final Map<TablePath, Path> files = new LinkedHashMap<>();
  private final Map<Path, Table> tables = new HashMap<>();
  private final Reader reader;

  public SchemaFolder(Path folder, Reader reader) throws IOException {
    this.reader = reader;
    if (!Files.isDirectory(folder)) {
      throw new IOException(folder + " is not a folder of schemas.");
    }
    for (Path file : filesUnder(folder, EXTENSION)) {
      String name =
          folder.relativize(file).toString().replace(folder.getFileSystem().getSeparator(), ".");
      files.put(TablePath.parse(name.substring(0, name.length() - EXTENSION.length())), file);
    }
  }

  /** The files at any depth whose names end so, in any letter case, sorted. */
  public static List<Path> filesUnder(Path folder, String extension) throws IOException {
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return all.filter(
              file ->
                  Files.isRegularFile(file)
                      && file.toString().toLowerCase(Locale.ROOT).endsWith(extension))
          .filter(file -> !file.getFileName().toString().startsWith("."))
          .sorted()
          .toList();
    }
  }

  @Override
  public Optional<TableSchema> table(TablePath path) {
    return find(path).map(file -> RestSchemas.schemaOf(read(file)));
  }

  @Override
  public List<Entry> tablesStartingWith(TablePath prefix) {
    List<Entry> entries = new ArrayList<>();
    for (String name :
        files.keySet().stream()
            .map(TablePath::table)
            .filter(table -> table.startsWith(prefix.table()))
            .distinct()
            .toList()) {
      find(prefix.sibling(name))
          .map(this::read)
          .ifPresent(
              table ->
                  entries.add(
                      new Entry(
                          name,
                          table.getView() == null && RestSchemas.isPlain(table.getType()),
                          Objects.requireNonNullElse(table.getCreationTime(), 0L))));
    }
    return entries;
  }

  /** The file whose name agrees with the path in the most parts, and disagrees in none. */
  private Optional<Path> find(TablePath path) {
    if (files.containsKey(path)) {
      return Optional.of(files.get(path));
    }
    List<TablePath> fitting =
        files.keySet().stream()
            .filter(
                name ->
                    name.table().equals(path.table())
                        && agree(name.dataset(), path.dataset())
                        && agree(name.project(), path.project()))
            .sorted(Comparator.comparingInt(name -> -name.parts().size()))
            .toList();
    if (fitting.size() > 1 && fitting.get(0).parts().size() == fitting.get(1).parts().size()) {
      throw new UncheckedIOException(
          new IOException(
              "Both %s and %s could be the schema of %s."
                  .formatted(files.get(fitting.get(0)), files.get(fitting.get(1)), path)));
    }
    return fitting.stream().findFirst().map(files::get);
  }

  private static boolean agree(@Nullable String a, @Nullable String b) {
    return a == null || b == null || a.equals(b);
  }

  private Table read(Path file) {
    return tables.computeIfAbsent(file, this::parse);
  }

  private Table parse(Path file) {
    String json;
    try {
      json = reader.read(file).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try {
      Table table =
          GsonFactory.getDefaultInstance()
              .fromString(
                  json.startsWith("[") ? "{\"schema\":{\"fields\":" + json + "}}" : json,
                  Table.class);
      if (table.getView() != null || !RestSchemas.schemaOf(table).fields().isEmpty()) {
        return table;
      }
    } catch (IOException | IllegalArgumentException e) {
      throw notASchema(file, e);
    }
    throw notASchema(file, null);
  }

  private static UncheckedIOException notASchema(Path file, @Nullable Exception cause) {
    return new UncheckedIOException(
        new IOException(
            file + " is not a schema. Save there what 'bq show --schema TABLE' prints.", cause));
  }
}

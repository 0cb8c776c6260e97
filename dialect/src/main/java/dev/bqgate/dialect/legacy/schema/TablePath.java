package dev.bqgate.dialect.legacy.schema;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table, or the start of tables' names, with as much qualification as the query gave it. */
public record TablePath(@Nullable String project, @Nullable String dataset, String table) {
  /** Reads {@code [[project:]dataset.]table}. A dot may stand for the colon. */
  public static TablePath parse(String path) {
    int dot = path.lastIndexOf('.');
    if (dot < 0) {
      return new TablePath(null, null, path);
    }
    String qualifier = path.substring(0, dot);
    int separator = Math.max(qualifier.lastIndexOf('.'), qualifier.lastIndexOf(':'));
    return new TablePath(
        separator < 0 ? null : qualifier.substring(0, separator),
        qualifier.substring(separator + 1),
        path.substring(dot + 1));
  }

  /** Another table of the same dataset. */
  public TablePath sibling(String name) {
    return new TablePath(project, dataset, name);
  }

  public List<String> parts() {
    return Stream.of(project, dataset, table).filter(Objects::nonNull).toList();
  }

  @Override
  public String toString() {
    return String.join(".", parts());
  }

  /** The ways in which a query can qualify a field with this table, the shortest first. */
  public List<String> qualifiers() {
    return List.of(table, dataset + "." + table, toString());
  }
}

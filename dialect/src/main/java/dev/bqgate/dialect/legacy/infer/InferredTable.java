package dev.bqgate.dialect.legacy.infer;

import dev.bqgate.dialect.legacy.model.Aliases;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The fields that a query reads from one table, and those that it shows to be repeated. */
final class InferredTable {
  private final Map<String, String> paths = new LinkedHashMap<>();
  private final Map<String, String> repeated = new LinkedHashMap<>();
  private final Set<String> records = new HashSet<>();

  void add(String path) {
    String key = Aliases.key(path);
    paths.putIfAbsent(key, path);
    for (int dot = key.indexOf('.'); dot >= 0; dot = key.indexOf('.', dot + 1)) {
      records.add(key.substring(0, dot));
    }
  }

  boolean has(String path) {
    return paths.containsKey(Aliases.key(path));
  }

  boolean isRecord(String path) {
    return records.contains(Aliases.key(path));
  }

  void markRepeated(String path) {
    add(path);
    repeated.putIfAbsent(Aliases.key(path), path);
  }

  /** Whether the path, or a record that holds it, is repeated below its first parts. */
  boolean repeatsBelow(List<String> path, int parts) {
    return IntStream.rangeClosed(parts + 1, path.size())
        .anyMatch(end -> repeated.containsKey(Aliases.key(String.join(".", path.subList(0, end)))));
  }

  Collection<String> repeated() {
    return repeated.values();
  }

  /** The schema, in which every leaf is a STRING. */
  List<Field> fields() {
    return fields("", paths.values());
  }

  private List<Field> fields(String prefix, Collection<String> relativePaths) {
    Map<String, String> names = new LinkedHashMap<>();
    Map<String, List<String>> members = new HashMap<>();
    for (String path : relativePaths) {
      String[] parts = path.split("\\.", 2);
      names.putIfAbsent(Aliases.key(parts[0]), parts[0]);
      members
          .computeIfAbsent(Aliases.key(parts[0]), unused -> new ArrayList<>())
          .addAll(List.of(parts).subList(1, parts.length));
    }
    List<Field> fields = new ArrayList<>();
    names.forEach(
        (key, name) -> {
          List<String> below = members.getOrDefault(key, List.of());
          SqlType type =
              below.isEmpty()
                  ? SqlType.STRING
                  : new SqlType.Struct(fields(prefix + key + ".", below));
          fields.add(
              Field.of(name, repeated.containsKey(prefix + key) ? new SqlType.Array(type) : type));
        });
    return fields;
  }
}

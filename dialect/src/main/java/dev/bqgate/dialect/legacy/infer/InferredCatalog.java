package dev.bqgate.dialect.legacy.infer;

import dev.bqgate.dialect.legacy.model.Aliases;
import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Shape;
import dev.bqgate.dialect.legacy.model.Type;
import dev.bqgate.dialect.legacy.schema.Schemas;
import dev.bqgate.dialect.legacy.schema.TablePath;
import dev.bqgate.dialect.legacy.source.Catalog;
import dev.bqgate.dialect.legacy.tree.LegacyQuery;
import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Position;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * The schemas that one query implies. Fields and their repetition come from a walk over the query.
 * Types come from translating it once, which records how each field is used.
 */
public final class InferredCatalog implements Catalog {
  private static final int COMMENT_WIDTH = 88;

  private final Map<TablePath, InferredTable> tables = new LinkedHashMap<>();

  /** By path alone, so that the tables of a union agree. */
  private final Map<String, Type> types = new LinkedHashMap<>();

  public InferredCatalog(LegacyQuery query, Context context) {
    FieldFinder.find(query, this::table, context);
  }

  /** From now on, gives each field the type that its uses so far suggest. */
  public void settleTypes() {
    types.replaceAll((path, type) -> type.suggested());
  }

  @Override
  public Description describe(TablePath path, Position at) {
    // A strict date range names its days one by one.
    InferredTable table = tables.get(path);
    if (table == null) {
      table = table(path.sibling(path.table().replaceFirst("\\d{8}$", "*")));
    }
    List<Shape.Leaf> leaves =
        Shape.leaves(
            table.fields(),
            (name, unused) -> types.computeIfAbsent(Aliases.key(name), key -> Type.unknown()));
    return new Description(new Shape(leaves, Shape.Coverage.OPEN, false), null, null);
  }

  @Override
  public Optional<List<Schemas.Entry>> tablesStartingWith(TablePath prefix) {
    return Optional.empty();
  }

  /** Comment lines that state everything assumed. */
  public List<String> assumptions() {
    Map<String, Set<String>> fields = new TreeMap<>();
    tables
        .values()
        .forEach(
            table ->
                table
                    .repeated()
                    .forEach(
                        path ->
                            fields
                                .computeIfAbsent("repeated", unused -> new LinkedHashSet<>())
                                .add(path)));
    types.forEach(
        (path, type) -> {
          if (!type.isUnknown()) {
            fields
                .computeIfAbsent(
                    type == Type.NUMBER ? "INTEGER or FLOAT" : type.toString(),
                    unused -> new LinkedHashSet<>())
                .add(path);
          }
        });
    List<String> lines = new ArrayList<>();
    fields.forEach(
        (assumption, paths) -> lines.addAll(wrap("-- Assumed " + assumption + ": ", paths)));
    if (!tables.isEmpty()) {
      lines.add(
          "-- Assumed: every source is a table, and no "
              + (lines.isEmpty() ? "" : "other ")
              + "field repeats or needs converting.");
    }
    return lines;
  }

  private static List<String> wrap(String start, Set<String> paths) {
    List<String> lines = new ArrayList<>();
    StringJoiner line = new StringJoiner(", ", start, "");
    for (String path : paths) {
      if (line.length() > COMMENT_WIDTH - Math.min(path.length(), 40)) {
        lines.add(line.toString());
        line = new StringJoiner(", ", start, "");
      }
      line.add(Identifiers.isWord(path.replace(".", "")) ? path : Identifiers.quote(path));
    }
    lines.add(line.toString());
    return lines;
  }

  private InferredTable table(TablePath path) {
    return tables.computeIfAbsent(path, unused -> new InferredTable());
  }
}

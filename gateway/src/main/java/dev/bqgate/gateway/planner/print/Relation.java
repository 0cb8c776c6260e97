package dev.bqgate.gateway.planner.print;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.bqgate.gateway.planner.analysis.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One table or subquery of a FROM clause. An uploaded one keeps track of what is needed of it. */
final class Relation {
  private final String name;
  private final String alias;
  private final List<String> columns;
  private final List<String> storedColumns;
  private final @Nullable SourceTable table;
  private final @Nullable Target origin;
  private final String source;
  private final Set<Integer> used = new TreeSet<>();
  private final List<String> filters = new ArrayList<>();

  /**
   * Describes a FROM item.
   *
   * @param name what the user's statement calls it
   * @param columns what the user's statement calls its columns
   * @param source its name or its query where it is stored, with its columns' names there
   * @param origin the SQL of the database that it is uploaded from, if it is
   */
  Relation(
      String name,
      String alias,
      List<String> columns,
      String source,
      List<String> storedColumns,
      @Nullable SourceTable table,
      @Nullable Target origin) {
    this.name = name;
    this.alias = alias;
    this.columns = columns;
    this.source = source;
    this.storedColumns = storedColumns;
    this.table = table;
    this.origin = origin;
  }

  boolean isNamed(String other) {
    return name.equalsIgnoreCase(other);
  }

  @Nullable SourceTable table() {
    return table;
  }

  @Nullable Target origin() {
    return origin;
  }

  String fromItem(Printing printing) {
    return (origin == null ? source : printing.upload(this)) + " AS " + alias;
  }

  /** The position of a column, or -1. A name in the same letter case wins. */
  int indexOf(String column) {
    int exact = columns.indexOf(column);
    return exact >= 0
        ? exact
        : IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).equalsIgnoreCase(column))
            .findFirst()
            .orElse(-1);
  }

  String column(int index, Target target) {
    if (origin == null || target.equals(origin)) {
      return alias + "." + target.name(storedColumns.get(index));
    }
    used.add(index);
    return alias + "." + target.name(Printing.plainNames(storedColumns).get(index));
  }

  /** Keeps rows from being uploaded, by a condition in the origin's SQL. */
  void filter(String condition) {
    filters.add(condition);
  }

  String uploadQuery() {
    Target target = requireNonNull(origin);
    List<String> uploadedNames = Printing.plainNames(storedColumns);
    String items =
        used.isEmpty()
            ? "1 AS c1"
            : used.stream()
                .map(i -> column(i, target) + " AS " + target.name(uploadedNames.get(i)))
                .collect(joining(", "));
    return "SELECT %s FROM %s AS %s%s"
        .formatted(
            items,
            source,
            alias,
            filters.isEmpty() ? "" : " WHERE " + String.join(" AND ", filters));
  }
}

package dev.bqgate.dialect.legacy.query;

import dev.bqgate.dialect.legacy.model.Aliases;
import dev.bqgate.dialect.legacy.model.Level;
import dev.bqgate.dialect.legacy.model.Relation;
import dev.bqgate.dialect.legacy.model.Shape;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.model.Type;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.FromItem;
import dev.bqgate.dialect.syntax.tree.SortKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A relation in the FROM clause of one SELECT, with its fields as values. */
final class Binding {
  private final Relation relation;
  private final List<String> qualifiers;
  private final String alias;
  private final Level record;
  private final Map<Shape.Repetition, Level> levels = new LinkedHashMap<>();
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, List<Column>> byName = new HashMap<>();
  private final Map<String, List<Column>> byOtherName = new HashMap<>();

  /** The qualifiers are the ways to name the source in legacy SQL, the shortest first. */
  Binding(Relation relation, List<String> qualifiers, String alias, Level record) {
    this.relation = relation;
    this.qualifiers = qualifiers;
    this.alias = alias;
    this.record = record;
    relation.shape().leaves().forEach(leaf -> columns.add(bind(leaf)));
    relation.pseudoColumns().forEach(this::bind);
  }

  private Column bind(Shape.Leaf leaf) {
    Level level = level(leaf.repetition());
    // GoogleSQL has made a bare NULL an INT64 by now, so it is written again where it is used.
    Expression sql = leaf.type() == Type.NULL ? Sql.NULL : path(level, leaf.path());
    Column column = new Column(this, leaf, new Value(sql, leaf.type(), level));
    byName.computeIfAbsent(Aliases.key(leaf.name()), unused -> new ArrayList<>()).add(column);
    // A subquery's b.x is also x, as long as that is unique.
    if (!(relation.from() instanceof FromItem.Table)) {
      Aliases.tails(leaf.written())
          .forEach(
              tail -> byOtherName.computeIfAbsent(tail, unused -> new ArrayList<>()).add(column));
    }
    return column;
  }

  private Level level(Shape.@Nullable Repetition repetition) {
    if (repetition == null) {
      return record;
    }
    Level level = levels.get(repetition);
    if (level == null) {
      Level parent = level(repetition.parent());
      level = parent.child(repetition.name(), path(parent, repetition.path()));
      levels.put(repetition, level);
    }
    return level;
  }

  private Expression path(Level level, List<String> fields) {
    return Sql.path(level == record ? alias : level.alias(), fields);
  }

  Relation relation() {
    return relation;
  }

  String alias() {
    return alias;
  }

  /** What a join puts before the names of this source's columns. */
  String prefix() {
    return qualifiers.isEmpty() ? "" : qualifiers.get(0) + ".";
  }

  List<Column> columns() {
    return columns;
  }

  Collection<Level> levels() {
    return levels.values();
  }

  /** The rest of a name that starts with a qualifier of this source, or null. */
  @Nullable String unqualify(String name) {
    return Aliases.after(qualifiers, name);
  }

  List<Column> named(String name, boolean exactly) {
    return (exactly ? byName : byOtherName).getOrDefault(Aliases.key(name), List.of());
  }

  /** The fields of a record, or all fields for the empty name. */
  List<Column> under(String name) {
    String prefix = name.isEmpty() ? "" : Aliases.key(name) + ".";
    return columns.stream()
        .filter(column -> Aliases.key(column.leaf().name()).startsWith(prefix))
        .toList();
  }

  List<SortKey> order() {
    return relation.order().stream()
        .map(
            key ->
                Sql.sort(
                    Sql.path(alias, ((Expression.Path) key.value()).parts()), key.descending()))
        .toList();
  }

  FromItem from(boolean aliased) {
    String shown = aliased ? alias : null;
    FromItem from = relation.from();
    if (from instanceof FromItem.Table table) {
      return new FromItem.Table(
          table.at(), table.name(), alias.equals(tableName()) ? null : shown, table.asOf());
    }
    return new FromItem.Derived(from.at(), relation.query(), shown);
  }

  /** The alias that GoogleSQL gives a table that has none. */
  String tableName() {
    return relation.from() instanceof FromItem.Table table
        ? table.name().parts().get(table.name().parts().size() - 1)
        : "";
  }

  /** Outside a subquery, a record may still be named with the qualifier that it had inside. */
  boolean isNameOf(Level level, String name) {
    return level.name().equalsIgnoreCase(name)
        || (!(relation.from() instanceof FromItem.Table)
            && Aliases.tails(name).contains(Aliases.key(level.name()))
            && under(name).isEmpty());
  }
}

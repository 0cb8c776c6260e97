package dev.bqgate.dialect.legacy.query;

import static java.util.Objects.requireNonNull;

import dev.bqgate.dialect.legacy.model.Aliases;
import dev.bqgate.dialect.legacy.model.Level;
import dev.bqgate.dialect.legacy.model.Shape;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.FromItem;
import dev.bqgate.dialect.syntax.tree.QueryBody;
import dev.bqgate.dialect.syntax.tree.SelectItem;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lays the fields of a select list out as columns, rebuilding an array for each repeated level. */
final class Nesting {
  /** A selected value. */
  record Field(Position at, String name, String written, Value value) {}

  /** The leaves are in the order of the fields. */
  record Result(List<SelectItem> items, List<Shape.Leaf> leaves, boolean hidden) {}

  private record Slot(Position at, List<String> path, Expression sql) {}

  private final Scope scope;
  private final Output output;
  private final Aliases columns = new Aliases();
  private final IdentityHashMap<Field, Shape.Leaf> leaves = new IdentityHashMap<>();
  private final IdentityHashMap<Field, List<String>> paths = new IdentityHashMap<>();
  private boolean hidden;

  Nesting(Scope scope, Output output) {
    this.scope = scope;
    this.output = output;
  }

  /** Where a field that does not repeat goes in the row. */
  List<String> pathOf(Field field) {
    return paths.computeIfAbsent(field, unused -> place(field.name(), scope.record(), columns));
  }

  String freshColumn(String wanted) {
    return columns.fresh(wanted);
  }

  Result nest(List<Field> fields) {
    fields.stream().filter(field -> !field.value().isRepeated()).forEach(this::pathOf);
    List<SelectItem> items = items(slots(scope.record(), fields, null, columns));
    return new Result(
        items, fields.stream().map(field -> requireNonNull(leaves.get(field))).toList(), hidden);
  }

  private List<Slot> slots(
      Level level, List<Field> fields, Shape.@Nullable Repetition repetition, Aliases names) {
    // A field of this level is a group of its own. Deeper ones go with the child that they are in.
    Map<Object, List<Field>> groups = new LinkedHashMap<>();
    for (Field field : fields) {
      List<Level> below = field.value().level().pathFrom(level);
      groups
          .computeIfAbsent(
              below.isEmpty() ? new Object() : below.get(0), unused -> new ArrayList<>())
          .add(field);
    }
    List<Slot> slots = new ArrayList<>();
    groups.forEach(
        (key, group) -> {
          Field first = group.get(0);

          if (key instanceof Level child) {
            boolean scalar = isScalar(child, group);
            boolean ofRecords =
                !scalar
                    || (canPassThrough(child, group, true)
                        && !first.value().sql().equals(child.element()));
            List<String> path = place(ofRecords ? child.name() : first.name(), level, names);
            slots.add(
                new Slot(
                    first.at(),
                    path,
                    array(
                        child,
                        group,
                        scalar,
                        new Shape.Repetition(child.name(), repetition, path))));
          } else {
            List<String> ownPath =
                repetition == null ? pathOf(first) : place(first.name(), level, names);
            found(first, repetition, ownPath);
            slots.add(new Slot(first.at(), ownPath, first.value().sql()));
          }
        });
    return slots;
  }

  private boolean isScalar(Level level, List<Field> fields) {
    Field only = fields.get(0);
    boolean inRecord = Aliases.key(only.name()).startsWith(Aliases.key(level.name()) + ".");
    return fields.size() == 1
        && only.value().level() == level
        && !(inRecord && output == Output.RECORDS);
  }

  private Expression array(
      Level level, List<Field> fields, boolean scalar, Shape.Repetition repetition) {
    Field first = fields.get(0);
    if (canPassThrough(level, fields, scalar)) {
      for (Field field : fields) {
        found(
            field,
            repetitionOf(field.value().level(), level, repetition),
            fieldsOf(field.value().sql()));
      }
      hidden |= !first.value().sql().equals(level.element());
      return level.array();
    }
    level.offset();
    List<Slot> slots = scalar ? List.of() : slots(level, fields, repetition, new Aliases());
    List<Expression> inputs = fields.stream().map(field -> field.value().sql()).toList();
    List<Level> path = List.of(level);
    QueryBody.Select select =
        scope
            .elements()
            .select(
                scalar ? List.of(Sql.item(inputs.get(0))) : items(slots),
                path,
                readsAll(fields, level, inputs),
                first.at());
    Expression where = select.where();
    if (scalar) {
      found(first, repetition, List.of());
      // BigQuery cannot return an array that holds NULL.
      where =
          output != Output.RECORDS
              ? where
              : Sql.and(where, Sql.of("@a IS NOT NULL", inputs.get(0)));
    }
    QueryBody.SelectAs as = scalar ? QueryBody.SelectAs.COLUMNS : QueryBody.SelectAs.STRUCT;
    return Elements.array(
        new QueryBody.Select(
            Position.NONE,
            false,
            as,
            select.items(),
            select.from(),
            where,
            null,
            null,
            null,
            List.of()),
        level);
  }

  /**
   * What the fields read of a level: one that is NULL without its own deeper element reads this
   * one.
   */
  private static List<Expression> readsAll(
      List<Field> fields, Level level, List<Expression> inputs) {
    List<Expression> reads = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      reads.add(
          Elements.isNullWithout(
                  fields.get(i).value().level().pathFrom(level.parent()), inputs.get(i))
              ? level.element()
              : inputs.get(i));
    }
    return reads;
  }

  /** Whether the source's array will do as it is, with any fields that were not selected hidden. */
  private boolean canPassThrough(Level level, List<Field> fields, boolean scalar) {
    if (level.isFiltered()) {
      return false;
    }
    if (scalar && fields.get(0).value().sql().equals(level.element())) {
      boolean mayHoldNull =
          level.array() instanceof Expression.Path
              && !scope.bindings().stream()
                  .allMatch(source -> source.relation().from() instanceof FromItem.Table);
      return output != Output.RECORDS || !mayHoldNull;
    }
    return output != Output.RECORDS
        && output != Output.EXACT
        && fields.stream()
            .allMatch(field -> isStored(field.value().sql(), field.value().level(), level));
  }

  /**
   * Whether the expression only leads through fields and arrays, from an element of {@code top}.
   */
  private static boolean isStored(Expression sql, Level level, Level top) {
    return sql instanceof Expression.Path path
        && path.parts().get(0).equals(level.alias())
        && (level == top || isStored(level.array(), level.parent(), top));
  }

  private static Shape.Repetition repetitionOf(Level level, Level top, Shape.Repetition ofTop) {
    return level == top
        ? ofTop
        : new Shape.Repetition(
            level.name(), repetitionOf(level.parent(), top, ofTop), fieldsOf(level.array()));
  }

  private static List<String> fieldsOf(Expression stored) {
    List<String> parts = ((Expression.Path) stored).parts();
    return parts.subList(1, parts.size());
  }

  private void found(Field field, Shape.@Nullable Repetition repetition, List<String> path) {
    leaves.put(
        field,
        new Shape.Leaf(field.name(), field.written(), field.value().type(), repetition, path));
  }

  /** Where a name goes within an element of a level: in records, or under one flat name. */
  private List<String> place(String name, Level level, Aliases names) {
    boolean inside =
        !level.isFlat() && Aliases.key(name).startsWith(Aliases.key(level.name()) + ".");
    String relative = inside ? name.substring(level.name().length() + 1) : name;
    return output == Output.RECORDS && relative.contains(".")
        ? List.of(relative.split("\\.", -1))
        : List.of(names.fresh(relative));
  }

  private static List<SelectItem> items(List<Slot> slots) {
    return grouped(slots).stream()
        .<SelectItem>map(slot -> new SelectItem.Single(slot.at(), slot.sql(), slot.path().get(0)))
        .toList();
  }

  /** Gathers the slots whose paths start alike into structs. */
  private static List<Slot> grouped(List<Slot> slots) {
    Map<Object, List<Slot>> records = new LinkedHashMap<>();
    slots.forEach(
        slot ->
            records
                .computeIfAbsent(
                    slot.path().size() == 1 ? new Object() : Aliases.key(slot.path().get(0)),
                    unused -> new ArrayList<>())
                .add(slot));
    return records.values().stream()
        .map(members -> members.get(0).path().size() == 1 ? members.get(0) : struct(members))
        .toList();
  }

  private static Slot struct(List<Slot> members) {
    List<Slot> inner =
        members.stream()
            .map(
                slot -> new Slot(slot.at(), slot.path().subList(1, slot.path().size()), slot.sql()))
            .toList();
    List<Expression.StructField> fields =
        grouped(inner).stream()
            .map(slot -> new Expression.StructField(slot.at(), slot.sql(), slot.path().get(0)))
            .toList();
    Slot first = members.get(0);
    return new Slot(
        first.at(),
        first.path().subList(0, 1),
        new Expression.StructValue(Position.NONE, null, fields));
  }
}

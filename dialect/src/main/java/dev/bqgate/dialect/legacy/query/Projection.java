package dev.bqgate.dialect.legacy.query;

import static java.util.Objects.requireNonNull;

import dev.bqgate.dialect.legacy.model.Relation;
import dev.bqgate.dialect.legacy.model.Shape;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.legacy.query.SelectList.StarRun;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.FromItem;
import dev.bqgate.dialect.syntax.tree.GroupBy;
import dev.bqgate.dialect.syntax.tree.Query;
import dev.bqgate.dialect.syntax.tree.QueryBody;
import dev.bqgate.dialect.syntax.tree.SelectItem;
import dev.bqgate.dialect.syntax.tree.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Assembles one GoogleSQL SELECT over a scope. */
final class Projection {
  private final Scope scope;

  private final Position at;
  private final Nesting nesting;
  private final List<Nesting.Field> fields = new ArrayList<>();
  private final List<StarRun> stars = new ArrayList<>();
  private final List<SortKey> orderBy = new ArrayList<>();
  private final List<SortKey> handedOn = new ArrayList<>();
  private List<Grouping.Key> keys = List.of();
  private boolean rollup;
  private boolean partial;
  private @Nullable Expression having;
  private @Nullable Expression limit;
  private @Nullable Expression offset;

  Projection(Scope scope, Output output, Position at) {
    this.scope = scope;

    this.at = at;
    this.nesting = new Nesting(scope, output);
  }

  Scope scope() {
    return scope;
  }

  /** Returns the index of the field. */
  int add(Position position, String name, String written, Value value) {
    fields.add(new Nesting.Field(position, name, written, value));
    return fields.size() - 1;
  }

  /** A field as GROUP BY, HAVING and ORDER BY name it. */
  Value reference(int index) {
    Nesting.Field field = fields.get(index);
    Value value = field.value();
    if (value.isRepeated() || nesting.pathOf(field).size() > 1) {
      return value;
    }
    String column = nesting.pathOf(field).get(0);
    boolean renamed =
        !(value.sql() instanceof Expression.Path path
            && path.parts().size() == 2
            && path.parts().get(1).equalsIgnoreCase(column));
    return renamed ? value.with(Sql.path(column), value.type()) : value;
  }

  void keep(StarRun star) {
    stars.add(star);
  }

  boolean keeps(StarRun star) {
    return stars.contains(star);
  }

  void markPartial() {
    partial = true;
  }

  void groupBy(List<Grouping.Key> groupKeys, boolean withRollup) {
    keys = groupKeys;
    rollup = withRollup;
  }

  void having(Expression condition) {
    having = condition;
  }

  void orderBy(SortKey key) {
    orderBy.add(key);
  }

  /** Makes a sort key available to the enclosing query. */
  void handOnOrder(SortKey key) {
    handedOn.add(key);
  }

  void limit(@Nullable Expression rows, @Nullable Expression skipped) {
    limit = rows;
    offset = skipped;
  }

  /** Whether a field is one that a kept star selects. */
  boolean isStarred(int index) {
    return stars.stream().anyMatch(star -> index >= star.start() && index < star.end());
  }

  Relation build() {

    Shape.Coverage coverage = Shape.Coverage.COMPLETE;
    List<Nesting.Field> spelled =
        IntStream.range(0, fields.size()).filter(i -> !isStarred(i)).mapToObj(fields::get).toList();
    Nesting.Result nested = nesting.nest(spelled);
    List<SelectItem> items = new ArrayList<>(nested.items());
    List<Shape.Leaf> leaves = new ArrayList<>(nested.leaves());
    int replaced = 0;
    for (StarRun star : stars) {
      Shape shape = star.source().relation().shape();
      items.add(
          Math.min(items.size(), star.start() - replaced),
          new SelectItem.All(star.at(), Sql.path(star.source().alias()), List.of(), List.of()));
      leaves.addAll(star.start(), shape.leaves());
      coverage = shape.coverage();
      replaced += star.end() - star.start() - 1;
    }
    int visible = items.size();
    List<SortKey> order =
        handedOn.stream()
            .map(key -> Sql.sort(Sql.path(columnFor(key.value(), items)), key.descending()))
            .toList();
    if (items.isEmpty()) {
      items.add(Sql.item(Sql.integer(1)));
    }
    Shape shape =
        new Shape(
            leaves,
            partial ? Shape.Coverage.PARTIAL : coverage,
            nested.hidden() || items.size() > visible);
    return new Relation(Sql.derived(at, query(items)), shape, List.of(), order);
  }

  private String columnFor(Expression value, List<SelectItem> items) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).value().sql().equals(value) && !isStarred(i)) {
        return nesting.pathOf(fields.get(i)).get(0);
      }
    }
    if (value instanceof Expression.Path path
        && path.parts().size() == 2
        && stars.stream().anyMatch(star -> star.source().alias().equals(path.parts().get(0)))) {
      return path.parts().get(1);
    }
    String column = nesting.freshColumn("sort_key");
    items.add(new SelectItem.Single(Position.NONE, value, column));
    return column;
  }

  private Query query(List<SelectItem> items) {
    Expression where = Sql.and(scope.elements().conditions(List.of(scope.record()), at));
    GroupBy groupBy = keys.isEmpty() ? null : groupBy(items);
    Qualifiers qualifiers = new Qualifiers(scope, items);
    List<SelectItem> shown = qualifiers.inSelectList(items);
    Expression filter = where == null ? null : qualifiers.beforeSelect(where);
    GroupBy grouped = groupBy == null ? null : qualifiers.afterSelect(groupBy);
    Expression groupFilter = having == null ? null : qualifiers.afterSelect(having);
    List<SortKey> sorted = orderBy.stream().map(qualifiers::afterSelect).toList();
    FromItem from = scope.from(qualifiers);
    boolean addsNothing =
        shown.equals(List.of(Sql.STAR))
            && filter == null
            && (orderBy.isEmpty() || orderBy.equals(scope.order()))
            && limit == null;
    if (addsNothing && from instanceof FromItem.Derived derived) {
      return derived.query();
    }
    QueryBody select =
        new QueryBody.Select(
            at,
            false,
            QueryBody.SelectAs.COLUMNS,
            shown,
            from,
            filter,
            grouped,
            groupFilter,
            null,
            List.of());
    return new Query(at, false, List.of(), select, sorted, limit, offset);
  }

  private GroupBy groupBy(List<SelectItem> items) {
    if (rollup) {
      return new GroupBy.Rollup(
          Position.NONE, keys.stream().map(key -> List.of(key.value().sql())).toList());
    }
    Map<String, Integer> positions = new HashMap<>();
    items.forEach(item -> positions.put(((SelectItem.Single) item).alias(), positions.size() + 1));
    List<Expression> references = new ArrayList<>();
    for (Grouping.Key key : keys) {
      Expression reference = key.entry() < 0 ? key.value().sql() : reference(key.entry()).sql();
      // An alias that is also a column would be ambiguous.
      if (reference instanceof Expression.Path path
          && path.parts().size() == 1
          && key.entry() >= 0
          && scope.hasColumn(path.parts().get(0))) {
        reference = Sql.integer(requireNonNull(positions.get(path.parts().get(0))));
      }
      references.add(reference);
    }
    return new GroupBy.Keys(Position.NONE, references);
  }
}

package dev.bqgate.dialect.legacy.query;

import static java.util.Objects.requireNonNull;

import dev.bqgate.dialect.legacy.function.AggregateCall;
import dev.bqgate.dialect.legacy.model.Aliases;
import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Level;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.tree.Calls;
import dev.bqgate.dialect.legacy.tree.LegacyExpression;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Call;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Name;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Within;
import dev.bqgate.dialect.legacy.tree.LegacyQuery;
import dev.bqgate.dialect.legacy.tree.LegacySource;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates the keys and aggregates of a grouped SELECT, each at its own level of repetition. */
final class Grouping {
  /** A key, and the index of the select list's entry that it is, or -1. */
  record Key(LegacyExpression expression, Value value, int entry) {}

  private final Context context;
  private final LegacyQuery query;
  private final SelectList list;
  private final ExpressionTranslator translator;
  private final Scope scope;
  private final List<Key> keys = new ArrayList<>();

  /** The expressions that are computed from the groups. */
  private final List<LegacyExpression> afterGrouping = new ArrayList<>();

  private final List<Call> calls = new ArrayList<>();

  /** Gives the translator the value of every key and aggregate. */
  Grouping(Context context, LegacyQuery query, SelectList list, ExpressionTranslator translator) {
    this.context = context;
    this.query = query;
    this.list = list;
    this.translator = translator;
    this.scope = translator.scope();
    Set<Integer> keyEntries = new HashSet<>();
    for (LegacyExpression written : query.groupBy()) {
      int entry = list.indexOfKey(written);
      LegacyExpression expression = entry < 0 ? written : list.entries().get(entry).expression();
      Value value = translator.translate(expression);
      translator.give(expression, value);
      keys.add(new Key(expression, value, entry));
      keyEntries.add(entry);
    }
    IntStream.range(0, list.entries().size())
        .filter(i -> !keyEntries.contains(i))
        .forEach(i -> afterGrouping.add(list.entries().get(i).expression()));
    for (LegacyExpression expression : afterGrouping) {
      Calls.outermost(
              expression,
              node ->
                  Calls.isAggregate(node)
                      || Calls.isPick(node)
                      || Calls.isWindow(node)
                      || node instanceof Within)
          .stream()
          .filter(this::isUngroupedPick)
          .forEach(pick -> calls.add((Call) pick));
    }
    afterGrouping.addAll(query.afterSelect());
    afterGrouping.forEach(expression -> calls.addAll(Calls.groupAggregates(expression)));
    List<AggregateCall> aggregates = calls.stream().map(this::prepare).toList();
    scope.flatten(scope.record().deepest(keys.stream().map(Key::value).toList(), query.at()));
    aggregate(aggregates);
  }

  List<Key> keys() {
    return keys;
  }

  /** FIRST(SPLIT(s)) is a value of each row, and so an aggregate too if s is not a key. */
  private boolean isUngroupedPick(Node node) {
    return Calls.isPick(node)
        && !Calls.contains(node, Calls::isAggregate)
        && Calls.outermost(node, Name.class::isInstance).stream()
            .anyMatch(name -> !isKey(translator.translate((Name) name)));
  }

  private boolean isKey(Value value) {
    return keys.stream().anyMatch(key -> key.value().equals(value));
  }

  private AggregateCall prepare(Call call) {
    if (Calls.isPick(call)) {
      return translator.aggregateCall(
          new Call(
              call.at(),
              call.name().equals("LAST") ? "LAST" : "FIRST",
              false,
              List.of(call),
              null));
    }
    if (!call.name().equals("GROUPING")) {
      return translator.aggregateCall(call);
    }
    return translator
        .preferring(
            name ->
                list.indexOf(name) < 0
                    ? null
                    : translator.translate(list.entries().get(list.indexOf(name)).expression()))
        .aggregateCall(call);
  }

  /**
   * An aggregate whose partial results can be combined runs over each row's array in a subquery.
   * Any other needs its level joined, and then the shallower ones must skip the repeated rows.
   */
  private void aggregate(List<AggregateCall> aggregates) {
    Level record = scope.record();
    Level grain = record;
    List<List<Level>> paths = new ArrayList<>();
    for (AggregateCall aggregate : aggregates) {
      Level level = record.deepest(aggregate.inputs(), aggregate.at());
      paths.add(level.pathFrom(record));
      grain = aggregate.combiner() == null ? grain.deeper(level, aggregate.at()) : grain;
    }
    noteMixedLevels(aggregates, paths);
    List<@Nullable Expression> masks = new ArrayList<>();
    for (int i = 0; i < aggregates.size(); i++) {
      AggregateCall aggregate = aggregates.get(i);
      List<Level> extra =
          new ArrayList<>(aggregate.ignoresRepeats() ? List.of() : grain.pathFrom(record));
      extra.removeAll(paths.get(i));
      masks.add(
          Sql.and(
              extra.stream()
                  .map(level -> scope.elements().isFirst(level, aggregate.at()))
                  .toList()));
    }
    scope.flatten(grain);
    for (int i = 0; i < aggregates.size(); i++) {
      AggregateCall aggregate = aggregates.get(i);
      Expression sql = build(aggregate, paths.get(i), masks.get(i));
      translator.give(
          calls.get(i),
          aggregate.collects()
              ? scope.elementsOf(sql, aggregate.type(), record, "value")
              : new Value(sql, aggregate.type(), record));
    }
  }

  private Expression build(AggregateCall aggregate, List<Level> path, @Nullable Expression mask) {
    UnaryOperator<Expression> masked =
        value -> mask == null ? value : Sql.of("IF(@a, @b, NULL)", mask, value);
    if (aggregate.inputs().stream().anyMatch(Value::isRepeated)) {
      return Sql.of(
          requireNonNull(aggregate.combiner()),
          masked.apply(scope.elements().aggregate(aggregate, scope.record())));
    }
    List<Expression> inputs =
        aggregate.inputs().isEmpty() && mask != null
            ? List.of(Sql.integer(1))
            : Value.sql(aggregate.inputs());
    boolean sorted = aggregate.isOrdered() && !scope.order().isEmpty();
    return aggregate.build(
        inputs.stream().map(masked).toList(),
        sorted ? Sql.concat(scope.order(), Elements.offsets(path)) : List.of());
  }

  /** Whether the source is a subquery that selects a field which still repeats. */
  private boolean subqueryRepeats() {
    LegacySource source =
        query.from() instanceof LegacySource.Aliased aliased ? aliased.source() : query.from();
    return source instanceof LegacySource.Derived
        && scope.bindings().get(0).levels().stream().anyMatch(level -> !level.isFlat());
  }

  private void noteMixedLevels(List<AggregateCall> aggregates, List<List<Level>> paths) {
    boolean mixed = paths.stream().distinct().count() > 1;
    boolean filtered =
        scope.record().filteredChildren().stream().anyMatch(level -> !level.isFlat());
    for (int i = 0; i < aggregates.size(); i++) {
      AggregateCall aggregate = aggregates.get(i);
      boolean doubtful = mixed || filtered || (aggregate.inputs().isEmpty() && subqueryRepeats());
      if (paths.get(i).isEmpty() && !aggregate.ignoresRepeats() && doubtful) {
        context.note(
            aggregate.at(),
            aggregate.inputs().isEmpty()
                ? "COUNT(*) counts records here. With repeated fields in the query, legacy SQL may have counted their elements."
                : "A field that does not repeat is aggregated once for each record, whatever repeated fields the query reads, as legacy SQL is believed to.");
      }
    }
  }

  /**
   * Whether the groups must be computed in a subquery first. GoogleSQL cannot unnest an aggregate
   * in its own SELECT, nor find a computed key again inside a window.
   */
  boolean needsOwnQuery(Output output) {
    boolean computedKey =
        keys.stream().anyMatch(key -> !(key.value().sql() instanceof Expression.Path));
    boolean windowed =
        afterGrouping.stream().anyMatch(expression -> Calls.contains(expression, Calls::isWindow));
    boolean handsOnArrays = output != Output.FLAT && !windowed;
    return (computedKey && windowed)
        || afterGrouping.stream()
            .anyMatch(
                expression ->
                    !(handsOnArrays && Calls.isAggregate(expression)) && needsUnnest(expression));
  }

  private static boolean needsUnnest(Node expression) {
    for (Node node :
        Calls.outermost(
            expression,
            found ->
                Calls.isAggregate(found)
                    || Calls.isPick(found)
                    || Calls.makesRepeated(found)
                    || found instanceof Within)) {
      boolean pickOfAggregate =
          Calls.isPick(node) && node.children().stream().anyMatch(Calls::isAggregate);
      if (!pickOfAggregate && (Calls.makesRepeated(node) || !Calls.isAggregate(node))) {
        return true;
      }
    }
    return false;
  }

  /** Computes the groups in a subquery, and returns a translator over its rows. */
  ExpressionTranslator overOwnQuery(QueryTranslator queries) {
    IdentityHashMap<LegacyExpression, String> names = new IdentityHashMap<>();
    list.entries().forEach(entry -> names.put(entry.expression(), entry.name()));
    List<LegacyExpression> parts = Sql.concat(keys.stream().map(Key::expression).toList(), calls);
    Projection projection = new Projection(scope, Output.NESTED, query.at());
    List<Key> numbered = new ArrayList<>();
    for (LegacyExpression part : parts) {
      String name =
          names.getOrDefault(
              part,
              part instanceof Name field
                  ? field.text()
                  : part instanceof Call call ? Aliases.key(call.name()) : "key");
      int index = projection.add(part.at(), name, name, translator.translate(part));
      if (index < keys.size()) {
        numbered.add(new Key(part, keys.get(index).value(), index));
      }
    }
    projection.groupBy(numbered, query.rollup());
    Scope outer = Scope.over(context, projection.build(), SelectList.namesIn(query));
    List<Column> columns = outer.bindings().get(0).columns();
    Map<Expression, Value> keyColumns = new HashMap<>();
    numbered.forEach(key -> keyColumns.put(key.value().sql(), columns.get(key.entry()).value()));
    ExpressionTranslator overGroups =
        new ExpressionTranslator(queries, outer)
            .preferring(
                name ->
                    Optional.ofNullable(keyColumns.get(translator.translate(name).sql()))
                        .orElseThrow(
                            () ->
                                new TranslationException(
                                    name.text() + " is neither grouped nor aggregated",
                                    name.at())));
    for (int i = 0; i < parts.size(); i++) {
      overGroups.give(parts.get(i), columns.get(i).value());
    }
    return overGroups;
  }
}

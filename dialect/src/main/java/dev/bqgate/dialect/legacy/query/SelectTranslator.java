package dev.bqgate.dialect.legacy.query;

import dev.bqgate.dialect.legacy.function.AggregateCall;
import dev.bqgate.dialect.legacy.function.WindowFunctions;
import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Level;
import dev.bqgate.dialect.legacy.model.Relation;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.legacy.tree.Calls;
import dev.bqgate.dialect.legacy.tree.LegacyExpression;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Name;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Within;
import dev.bqgate.dialect.legacy.tree.LegacyQuery;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Node;
import dev.bqgate.dialect.syntax.tree.SortKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates one SELECT, in as few GoogleSQL SELECTs as its meaning allows. */
final class SelectTranslator {
  private final QueryTranslator queries;
  private final Context context;
  private final LegacyQuery query;
  private final Output output;
  private final SelectList list;
  private final boolean windowed;

  // These three describe the outermost GoogleSQL SELECT so far.
  private ExpressionTranslator translator;
  private @Nullable Grouping grouping;
  private List<Value> values = List.of();

  private SelectTranslator(QueryTranslator queries, LegacyQuery query, Output output) {
    this.queries = queries;
    this.context = queries.context();
    this.query = query;
    this.output = output;
    this.windowed =
        query.selected().stream().anyMatch(item -> Calls.contains(item, Calls::isWindow));
    this.translator = FromTranslator.translate(queries, query, needsOrder(query, output));
    if (query.where() != null) {
      Filters.where(query.where(), translator);
    }
    if (query.omit() != null) {
      Filters.omit(query.omit(), translator, context);
    }
    this.list = new SelectList(query, translator);
  }

  static Relation translate(QueryTranslator queries, LegacyQuery query, Output output) {
    return new SelectTranslator(queries, Top.rewrite(query, queries.context()), output).translate();
  }

  /** Whether the order of a sorted subquery shows in the result, as it does in legacy SQL. */
  private static boolean needsOrder(LegacyQuery query, Output output) {
    return query.aggregates().anyMatch(AggregateCall::isOrdered)
        || query.selected().stream()
            .anyMatch(item -> Calls.contains(item, WindowFunctions::goesByArrival))
        || (keepsArrivalOrder(query)
            && (output == Output.NESTED_WITH_ORDER || showsOrder(query, output)));
  }

  private static boolean keepsArrivalOrder(LegacyQuery query) {
    return query.orderBy().isEmpty() && !query.isGrouped();
  }

  private static boolean showsOrder(LegacyQuery query, Output output) {
    return output.isResult() || query.limit() != null;
  }

  private Relation translate() {
    Scope sources = translator.scope();
    if (query.isGrouped()) {
      grouping = new Grouping(context, query, list, translator);
      if (grouping.needsOwnQuery(output)) {
        translator = grouping.overOwnQuery(queries);
        grouping = null;
      }
    }
    translateEntries();
    LegacyExpression having = query.having();
    if (needsOuterQuery()) {
      moveToOuterQuery();
      if (having != null) {
        Filters.where(having, translator.preferring(name -> valueOf(list.indexOf(name))));
        having = null;
      }
    }
    Projection projection = project(output);
    ExpressionTranslator overEntries =
        translator.preferring(
            name -> list.indexOf(name) < 0 ? null : reference(projection, list.indexOf(name)));
    if (having != null) {
      projection.having(overEntries.condition(having).sql());
    }
    sort(projection, overEntries);
    projection.limit(query.limit(), query.offset());
    new Stars(context, list, values, output)
        .place(projection, translator.scope() == sources && grouping == null);
    if (output == Output.FLAT) {
      flattenResult(projection);
    }
    return projection.build();
  }

  /** Windows see the aliases of the other entries, so those come first. */
  private void translateEntries() {
    List<Entry> entries = list.entries();
    Value[] translated = new Value[entries.size()];
    List<Integer> windows = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      if (windowed && Calls.contains(entries.get(i).expression(), Calls::isWindow)) {
        windows.add(i);
      } else {
        translated[i] = translator.translate(entries.get(i).expression());
      }
    }
    Value[] plain = translated.clone();
    ExpressionTranslator withAliases =
        translator.preferringInWindows(
            name -> {
              Value alias = list.indexOf(name) < 0 ? null : plain[list.indexOf(name)];
              return alias == null
                  ? null
                  : alias.with(context.copy(alias.sql(), name.at()), alias.type());
            });
    windows.forEach(i -> translated[i] = withAliases.translate(entries.get(i).expression()));
    windows.forEach(i -> translator.scope().flatten(translated[i].level()));
    values = List.of(translated);
  }

  /**
   * Whether something must happen to the rows after they are selected that GoogleSQL does before.
   */
  private boolean needsOuterQuery() {
    boolean repeated = values.stream().anyMatch(Value::isRepeated);
    boolean flattens = repeated && (output == Output.FLAT || !query.orderBy().isEmpty());
    boolean buildsRecords =
        output == Output.RECORDS
            && list.entries().stream().anyMatch(entry -> entry.name().contains("."));
    return (query.having() != null && (grouping == null || windowed || repeated))
        || (flattens && (windowed || grouping != null))
        || (buildsRecords && grouping != null);
  }

  /** Makes the select list a subquery, which also hands on what only HAVING or ORDER BY reads. */
  private void moveToOuterQuery() {
    Projection inner = project(Output.NESTED);
    List<LegacyExpression> extras = new ArrayList<>();
    for (LegacyExpression clause : query.afterSelect()) {
      for (Node node :
          Calls.outermost(
              clause,
              found ->
                  Calls.isAggregate(found) || found instanceof Within || found instanceof Name)) {
        if (!(node instanceof Name name && list.indexOf(name) >= 0)) {
          extras.add((LegacyExpression) node);
          String column = node instanceof Name name ? name.text() : "value";
          inner.add(node.at(), column, column, translator.translate((LegacyExpression) node));
        }
      }
    }
    if (keepsArrivalOrder(query)) {
      translator.scope().order().forEach(inner::handOnOrder);
    }
    Scope outer = Scope.over(context, inner.build(), SelectList.namesIn(query));
    List<Value> columns = outer.bindings().get(0).columns().stream().map(Column::value).toList();
    translator = new ExpressionTranslator(queries, outer);
    for (int i = 0; i < extras.size(); i++) {
      translator.give(extras.get(i), columns.get(values.size() + i));
    }
    values = columns.subList(0, values.size());
    grouping = null;
  }

  private Projection project(Output form) {
    Projection projection = new Projection(translator.scope(), form, query.at());
    for (int i = 0; i < values.size(); i++) {
      Entry entry = list.entries().get(i);
      projection.add(entry.at(), entry.name(), entry.written(), values.get(i));
    }
    if (grouping != null) {
      projection.groupBy(grouping.keys(), query.rollup());
    }
    return projection;
  }

  private void sort(Projection projection, ExpressionTranslator overEntries) {
    Scope scope = translator.scope();
    for (LegacyQuery.Sort key : query.orderBy()) {
      int entry = list.indexOfKey(key.value());
      Value value = entry < 0 ? overEntries.translate(key.value()) : reference(projection, entry);
      scope.flatten(value.level());
      // GoogleSQL would read a constant as a position, and it sorts nothing.
      if (!(value.sql() instanceof Expression.IntegerLiteral
          || value.sql() instanceof Expression.NullLiteral)) {
        projection.orderBy(
            new SortKey(
                key.at(),
                Sql.at(key.at(), value.sql()),
                key.descending(),
                SortKey.Nulls.UNSPECIFIED));
      }
      if (output == Output.NESTED_WITH_ORDER) {
        Value source =
            entry < 0
                ? translator.preferring(name -> valueOf(list.indexOf(name))).translate(key.value())
                : values.get(entry);
        projection.handOnOrder(Sql.sort(source.sql(), key.descending()));
      }
    }
    if (keepsArrivalOrder(query)) {
      if (output == Output.NESTED_WITH_ORDER) {
        scope.order().forEach(projection::handOnOrder);
      }
      // GoogleSQL is free to ignore the ORDER BY of a subquery.
      if (showsOrder(query, output)) {
        scope.order().forEach(projection::orderBy);
      }
    }
  }

  private void flattenResult(Projection projection) {
    Scope scope = translator.scope();
    Level deepest = scope.record();
    for (int i = 0; i < values.size(); i++) {
      deepest =
          projection.isStarred(i)
              ? deepest
              : deepest.deeper(values.get(i).level(), list.entries().get(i).at());
    }
    scope.flatten(deepest);
  }

  private @Nullable Value valueOf(int entry) {
    return entry < 0
        ? null
        : values
            .get(entry)
            .with(context.copy(values.get(entry).sql(), query.at()), values.get(entry).type());
  }

  /** A star may be kept as it is, and then its fields get no aliases. */
  private Value reference(Projection projection, int entry) {
    return list.isFromStar(entry) ? values.get(entry) : projection.reference(entry);
  }
}

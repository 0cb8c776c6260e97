package dev.bqgate.dialect.legacy.query;

import dev.bqgate.dialect.legacy.model.Level;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.tree.Calls;
import dev.bqgate.dialect.legacy.tree.LegacyExpression;
import dev.bqgate.dialect.legacy.tree.LegacyQuery;
import dev.bqgate.dialect.legacy.tree.LegacySource;
import dev.bqgate.dialect.legacy.tree.LegacySource.Aliased;
import dev.bqgate.dialect.legacy.tree.LegacySource.DateRange;
import dev.bqgate.dialect.legacy.tree.LegacySource.Flatten;
import dev.bqgate.dialect.legacy.tree.LegacySource.Join;
import dev.bqgate.dialect.legacy.tree.LegacySource.Table;
import dev.bqgate.dialect.legacy.tree.LegacySource.Union;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.FromItem;
import java.util.List;
import java.util.function.Function;

/** Binds the sources of one FROM clause. */
final class FromTranslator {
  private final QueryTranslator queries;
  private final Scope scope;
  private final ExpressionTranslator translator;
  private final Output subqueryOutput;

  private FromTranslator(QueryTranslator queries, LegacyQuery query, boolean needsOrder) {
    this.queries = queries;
    this.scope = new Scope(queries.context(), SelectList.namesIn(query));
    this.translator = new ExpressionTranslator(queries, scope);
    this.subqueryOutput =
        needsOrder && !(query.from() instanceof Join) ? Output.NESTED_WITH_ORDER : Output.NESTED;
  }

  /** Returns a translator for expressions over the query's sources. */
  static ExpressionTranslator translate(
      QueryTranslator queries, LegacyQuery query, boolean needsOrder) {
    FromTranslator from = new FromTranslator(queries, query, needsOrder);
    LegacySource source = query.from();
    if (source != null) {
      if (query.where() != null
          && Calls.contains(query.where(), LegacyExpression.InQuery.class::isInstance)) {
        refuseUnion(source);
      }
      from.scope.setFrom(from.add(source, List.of()));
    }
    return from.translator;
  }

  /** Returns a builder of the item, which takes whether a lone source needs its alias. */
  private Function<Boolean, FromItem> add(LegacySource source, List<String> qualifiers) {
    if (source instanceof Aliased aliased) {
      return add(aliased.source(), Sql.concat(qualifiers, List.of(aliased.alias())));
    }
    if (source instanceof Join join) {
      return join(join);
    }
    if (source instanceof Flatten flatten) {
      return flatten(flatten, qualifiers);
    }
    List<String> names =
        source instanceof Table table
            ? Sql.concat(qualifiers, table.path().qualifiers())
            : qualifiers;
    return scope.bind(queries.relation(source, subqueryOutput), names)::from;
  }

  private Function<Boolean, FromItem> join(Join join) {
    refuseUnion(join.left());
    refuseUnion(join.right());
    Function<Boolean, FromItem> left = add(join.left(), List.of());
    Function<Boolean, FromItem> right = add(join.right(), List.of());
    Value on = join.on() == null ? null : translator.condition(join.on());
    if (on != null && on.isRepeated()) {
      throw new TranslationException(
          "A join cannot use the repeated field %1$s. Join FLATTEN(table, %1$s)"
              .formatted(on.level().name()),
          join.at());
    }
    return aliased ->
        new FromItem.Join(
            Position.NONE,
            join.kind(),
            left.apply(true),
            right.apply(true),
            on == null ? null : on.sql(),
            List.of());
  }

  private Function<Boolean, FromItem> flatten(Flatten flatten, List<String> qualifiers) {
    int first = scope.bindings().size();
    Function<Boolean, FromItem> inner = add(flatten.source(), qualifiers);
    List<Level> levels =
        scope.nodeOfSourcesFrom(first, flatten.path(), flatten.at()).pathFrom(scope.record());
    if (levels.size() > 1) {
      queries
          .context()
          .note(
              flatten.at(),
              "FLATTEN of " + flatten.path() + " also flattens the repeated records that hold it.");
    }
    levels.forEach(Level::markFlat);
    return aliased -> {
      FromItem item = inner.apply(aliased);
      for (Level level : levels) {
        item = Sql.leftJoin(item, level.unnest());
      }
      return item;
    };
  }

  private static void refuseUnion(LegacySource source) {
    if (source instanceof Aliased aliased) {
      refuseUnion(aliased.source());
    } else if (source instanceof Union || source instanceof DateRange) {
      throw Unions.besideJoin(source.at());
    }
  }
}

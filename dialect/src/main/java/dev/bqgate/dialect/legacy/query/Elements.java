package dev.bqgate.dialect.legacy.query;

import static java.util.Objects.requireNonNull;

import dev.bqgate.dialect.legacy.function.AggregateCall;
import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Level;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.tree.Calls;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.FromItem;
import dev.bqgate.dialect.syntax.tree.Node;
import dev.bqgate.dialect.syntax.tree.Query;
import dev.bqgate.dialect.syntax.tree.QueryBody;
import dev.bqgate.dialect.syntax.tree.SelectItem;
import dev.bqgate.dialect.syntax.tree.SortKey;
import java.util.ArrayList;
import java.util.List;

/** Builds subqueries over the elements of repeated levels, honouring the filters on them. */
final class Elements {
  /** Left-joined to an array, it makes an empty array one NULL element, as legacy SQL sees it. */
  static final FromItem ONE_ROW = new FromItem.Unnest(Position.NONE, Sql.of("[1]"), null, null);

  private final Context context;

  Elements(Context context) {
    this.context = context;
  }

  /**
   * A SELECT over a path of levels.
   *
   * @param inputs what the items read; the NULL element is left out if it could only give NULLs
   */
  QueryBody.Select select(
      List<SelectItem> items, List<Level> path, List<Expression> inputs, Position at) {
    List<Expression> conditions = conditions(path, at);
    boolean skipsNull =
        areNullWithout(path, inputs)
            || conditions.stream().anyMatch(condition -> rejectsNull(path, condition));
    FromItem from = skipsNull ? null : ONE_ROW;
    for (Level level : path) {
      context.copy(level.array(), at);
      from = from == null ? level.unnest() : Sql.leftJoin(from, level.unnest());
    }
    return Sql.select(items, requireNonNull(from), Sql.and(conditions));
  }

  /** The conditions on rows that have the given levels unnested, or that have none. */
  List<Expression> conditions(List<Level> path, Position at) {
    List<Expression> conditions = new ArrayList<>();
    for (Level level : path) {
      level
          .filters()
          .forEach(filter -> conditions.add(level.isFlat() ? filter : context.copy(filter, at)));
      for (Level child : level.filteredChildren()) {
        if (child.isFlat()) {
          conditions.addAll(conditions(List.of(child), at));
        } else if (!path.contains(child)) {
          Expression one = Sql.integer(1);
          conditions.add(
              Sql.subquery(
                  Expression.SubqueryKind.EXISTS,
                  Query.of(select(List.of(Sql.item(one)), List.of(child), List.of(one), at))));
        }
      }
    }
    return conditions;
  }

  /** An aggregate over the elements below one element of the target level. */
  Expression aggregate(AggregateCall call, Level target) {
    Level level = target.deepest(call.inputs(), call.at());
    List<Level> path = level.pathFrom(target);
    List<Expression> inputs = Value.sql(call.inputs());
    if (path.isEmpty()) {
      return aggregateOfOne(call, target);
    }
    if (Calls.POSITIONAL.contains(call.name())
        && path.size() == 1
        && !level.isFiltered()
        && inputs.get(0).equals(level.element())) {
      return call.pick(context.copy(level.array(), call.at()));
    }
    Expression aggregate = call.build(inputs, call.isOrdered() ? offsets(path) : List.of());
    return scalar(select(List.of(Sql.item(aggregate)), path, inputs, call.at()));
  }

  /** The input does not repeat below the target, so it is aggregated as a list of one. */
  private Expression aggregateOfOne(AggregateCall call, Level target) {
    List<Expression> inputs = Value.sql(call.inputs());
    if (inputs.size() == 1 && call.name().matches("MIN|MAX|SUM|FIRST|LAST")) {
      return inputs.get(0);
    }
    if (inputs.size() > 1) {
      throw new TranslationException(
          call.name() + " has nothing repeated to aggregate here", call.at());
    }
    Level only =
        target.child("value", Sql.of("[@a]", inputs.isEmpty() ? Sql.integer(1) : inputs.get(0)));
    Expression aggregate =
        call.build(List.of(only.element()), call.isOrdered() ? offsets(List.of(only)) : List.of());
    return scalar(Sql.select(List.of(Sql.item(aggregate)), only.unnest(), null));
  }

  /** True for the first element of a level that its filters keep, and for its NULL element. */
  Expression isFirst(Level level, Position at) {
    Expression offset = level.offset();
    Expression first =
        level.isFiltered()
            ? scalar(
                select(
                    List.of(Sql.item(Sql.of("MIN(@a)", offset))),
                    List.of(level),
                    List.of(offset),
                    at))
            : Sql.integer(0);
    return Sql.of("IFNULL(@a = @b, TRUE)", offset, first);
  }

  /** An array of what a SELECT over one level gives, in the order of that level. */
  static Expression array(QueryBody.Select select, Level level) {
    return Sql.subquery(
        Expression.SubqueryKind.ARRAY,
        new Query(Position.NONE, false, List.of(), select, offsets(List.of(level)), null, null));
  }

  static List<SortKey> offsets(List<Level> path) {
    return path.stream().map(level -> Sql.sort(level.offset(), false)).toList();
  }

  private static Expression scalar(QueryBody.Select select) {
    return Sql.subquery(Expression.SubqueryKind.SCALAR, Query.of(select));
  }

  private static boolean rejectsNull(List<Level> path, Expression condition) {
    if (condition instanceof Expression.Is is
        && is.truth() == Expression.Truth.NULL
        && is.negated()) {
      return isNullWithout(path, is.operand());
    }
    return isNullWithout(path, condition);
  }

  /** Whether the expression is certainly NULL where the path's elements are. */
  static boolean isNullWithout(List<Level> path, Node node) {
    if (node instanceof Expression.Path field) {
      return path.stream().anyMatch(level -> level.owns(field));
    }
    if (node instanceof Expression.Call call && call.name().equals("IF")) {
      List<Expression> parts = call.arguments();
      return isNullWithout(path, parts.get(2))
          && (isNullWithout(path, parts.get(0)) || isNullWithout(path, parts.get(1)));
    }
    if (node instanceof Expression.Logical logical) {
      return areNullWithout(path, logical.operands());
    }
    if (node instanceof Expression.Call call
        && (call.name().equals("IFNULL") || call.name().equals("COALESCE"))) {
      return areNullWithout(path, call.arguments());
    }
    boolean firstDecides =
        node instanceof Expression.Between
            || node instanceof Expression.InList
            || node instanceof Expression.Subscript;
    boolean anyDecides =
        node instanceof Expression.Binary
            || node instanceof Expression.Unary
            || node instanceof Expression.Cast
            || node instanceof Expression.Extract
            || node instanceof Expression.Call;
    if (firstDecides || anyDecides) {
      for (Node operand : firstDecides ? node.children().subList(0, 1) : node.children()) {
        if (isNullWithout(path, operand)) {
          return true;
        }
      }
    }
    return node instanceof Expression.NullLiteral;
  }

  private static boolean areNullWithout(List<Level> path, List<Expression> all) {
    return all.stream().allMatch(one -> isNullWithout(path, one));
  }
}

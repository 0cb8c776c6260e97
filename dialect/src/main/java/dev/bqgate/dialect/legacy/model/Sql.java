package dev.bqgate.dialect.legacy.model;

import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.parser.GoogleSql;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.FromItem;
import dev.bqgate.dialect.syntax.tree.Node;
import dev.bqgate.dialect.syntax.tree.Query;
import dev.bqgate.dialect.syntax.tree.QueryBody;
import dev.bqgate.dialect.syntax.tree.SelectItem;
import dev.bqgate.dialect.syntax.tree.SortKey;
import dev.bqgate.dialect.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Builds pieces of the GoogleSQL tree. */
public final class Sql {
  public static final Expression NULL = new Expression.NullLiteral(Position.NONE);
  public static final SelectItem STAR =
      new SelectItem.All(Position.NONE, null, List.of(), List.of());

  private static final Map<String, Expression> TEMPLATES = new ConcurrentHashMap<>();

  private Sql() {}

  /**
   * A constant template's tree, with the arguments in place of its parameters a, b, c and so on.
   */
  public static Expression of(String template, Expression... arguments) {
    return (Expression)
        fill(TEMPLATES.computeIfAbsent(template, GoogleSql::parseExpression), arguments);
  }

  private static Object fill(Object part, Expression[] arguments) {
    if (part instanceof Expression.NamedParameter parameter) {
      return arguments[parameter.name().charAt(0) - 'a'];
    }
    if (part instanceof Node node) {
      return node.map(component -> fill(component, arguments));
    }
    return part instanceof Position ? Position.NONE : part;
  }

  /** The expression at a position of the legacy text, where comments can find it. */
  public static Expression at(Position at, Expression expression) {
    return (Expression) expression.map(component -> component instanceof Position ? at : component);
  }

  public static Expression.Path path(String... parts) {
    return new Expression.Path(Position.NONE, List.of(parts));
  }

  public static Expression.Path path(String alias, List<String> fields) {
    return new Expression.Path(Position.NONE, concat(List.of(alias), fields));
  }

  public static Expression string(String value) {
    return new Expression.StringLiteral(Position.NONE, value);
  }

  public static Expression integer(long value) {
    return new Expression.IntegerLiteral(Position.NONE, value);
  }

  public static Expression typed(SqlType type, String text) {
    return new Expression.TypedLiteral(Position.NONE, type, text);
  }

  public static Expression cast(Expression value, SqlType type, boolean safe) {
    return new Expression.Cast(Position.NONE, value, type, safe, null, null);
  }

  public static Expression.Call call(String name, List<Expression> arguments) {
    return new Expression.Call(
        Position.NONE, name, false, arguments, Expression.Modifiers.NONE, null);
  }

  /** The arguments, if the expression calls this function; otherwise none. */
  public static List<Expression> argumentsOf(String function, Expression expression) {
    return expression instanceof Expression.Call call && call.name().equals(function)
        ? call.arguments()
        : List.of();
  }

  /** Null if there are no conditions. */
  public static @Nullable Expression and(List<Expression> conditions) {
    if (conditions.size() < 2) {
      return conditions.isEmpty() ? null : conditions.get(0);
    }
    return new Expression.Logical(
        Position.NONE, Expression.LogicalOperator.AND, List.copyOf(conditions));
  }

  public static Expression and(@Nullable Expression first, Expression second) {
    return first == null ? second : of("@a AND @b", first, second);
  }

  public static SortKey sort(Expression value, boolean descending) {
    return new SortKey(Position.NONE, value, descending, SortKey.Nulls.UNSPECIFIED);
  }

  public static SelectItem item(Expression value) {
    return new SelectItem.Single(Position.NONE, value, null);
  }

  public static QueryBody.Select select(
      List<SelectItem> items, FromItem from, @Nullable Expression where) {
    return new QueryBody.Select(
        Position.NONE,
        false,
        QueryBody.SelectAs.COLUMNS,
        items,
        from,
        where,
        null,
        null,
        null,
        List.of());
  }

  public static FromItem derived(Position at, Query query) {
    return new FromItem.Derived(at, query, null);
  }

  public static FromItem leftJoin(FromItem left, FromItem right) {
    return new FromItem.Join(Position.NONE, FromItem.JoinKind.LEFT, left, right, null, List.of());
  }

  public static Expression subquery(Expression.SubqueryKind kind, Query query) {
    return new Expression.Subquery(Position.NONE, kind, query);
  }

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    List<T> all = new ArrayList<>(first);
    all.addAll(second);
    return List.copyOf(all);
  }
}

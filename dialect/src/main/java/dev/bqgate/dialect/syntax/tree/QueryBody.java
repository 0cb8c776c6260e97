package dev.bqgate.dialect.syntax.tree;

import dev.bqgate.dialect.syntax.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What stands between the WITH and ORDER BY clauses of a query. */
public sealed interface QueryBody extends Node {
  <R> R accept(Visitor<R> visitor);

  record Select(
      Position at,
      boolean distinct,
      SelectAs as,
      List<SelectItem> items,
      @Nullable FromItem from,
      @Nullable Expression where,
      @Nullable GroupBy groupBy,
      @Nullable Expression having,
      @Nullable Expression qualify,
      List<NamedWindow> windows)
      implements QueryBody {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Two or more inputs. GoogleSQL needs parentheses to mix operators. */
  record SetOperation(
      Position at,
      SetOperator operator,
      boolean distinct,
      ColumnMatch match,
      List<QueryBody> inputs)
      implements QueryBody {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * A query in parentheses that has its own WITH, ORDER BY or LIMIT. Other parentheses leave no
   * node.
   */
  record Nested(Position at, Query query) implements QueryBody {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record NamedWindow(Position at, String name, Window window) implements Node {}

  enum SelectAs {
    COLUMNS,
    STRUCT,
    VALUE
  }

  enum SetOperator {
    UNION,
    INTERSECT,
    EXCEPT
  }

  /** How the inputs' columns pair up. All but the first are forms of BY NAME or CORRESPONDING. */
  enum ColumnMatch {
    POSITION,
    STRICT_NAME,
    INNER_NAME,
    LEFT_NAME,
    FULL_NAME
  }

  /** One method for each kind of node, so that the compiler finds a missing case. */
  interface Visitor<R> {
    R visit(Select node);

    R visit(SetOperation node);

    R visit(Nested node);
  }
}

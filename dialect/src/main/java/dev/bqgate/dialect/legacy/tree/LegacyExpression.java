package dev.bqgate.dialect.legacy.tree;

import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Node;
import dev.bqgate.dialect.syntax.tree.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A legacy SQL expression. */
public sealed interface LegacyExpression extends Node {
  /** A constant, which reads the same in both dialects. */
  record Literal(Position at, Expression value) implements LegacyExpression {}

  /** A field or an alias. Dots are part of the name: only resolving it tells what they separate. */
  record Name(Position at, String text) implements LegacyExpression {}

  /** A call, with its name in upper case. {@code COUNT(*)} has no arguments. */
  record Call(
      Position at,
      String name,
      boolean distinct,
      List<LegacyExpression> arguments,
      @Nullable Over over)
      implements LegacyExpression {}

  /**
   * An operator, named by its GoogleSQL symbol or keywords. The operands of CASE are conditions and
   * results in turn, and then any ELSE; SIMPLE CASE has its subject before them.
   */
  record Operation(Position at, String operator, boolean negated, List<LegacyExpression> operands)
      implements LegacyExpression {}

  record Cast(Position at, LegacyExpression operand, String type) implements LegacyExpression {}

  record InQuery(Position at, LegacyExpression operand, boolean negated, LegacyQuery query)
      implements LegacyExpression {}

  record Subquery(Position at, LegacyQuery query) implements LegacyExpression {}

  /** Scopes the aggregates of an expression to a node, or to the record if that is null. */
  record Within(Position at, LegacyExpression value, @Nullable String node)
      implements LegacyExpression {}

  record Over(
      Position at,
      List<LegacyExpression> partitionBy,
      List<LegacyQuery.Sort> orderBy,
      @Nullable Frame frame)
      implements Node {}

  record Frame(Position at, Window.Unit unit, Bound start, Bound end) implements Node {}

  record Bound(Position at, Window.BoundKind kind, @Nullable LegacyExpression offset)
      implements Node {}
}

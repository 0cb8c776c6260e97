package dev.bqgate.dialect.syntax.tree;

import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A GoogleSQL expression. Parentheses leave no node. */
public sealed interface Expression extends Node {
  <R> R accept(Visitor<R> visitor);

  record NullLiteral(Position at) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record BoolLiteral(Position at, boolean value) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A minus sign directly before the digits is part of the literal. */
  record IntegerLiteral(Position at, long value) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Kept as written, sign included, because it converts to NUMERIC exactly. */
  record FloatLiteral(Position at, String text) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record StringLiteral(Position at, String value) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Two lower-case hexadecimal digits a byte. */
  record BytesLiteral(Position at, String hex) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code DATE '2024-01-31'}, and likewise the other times, decimals, JSON and RANGE. */
  record TypedLiteral(Position at, SqlType type, String text) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code INTERVAL value unit [TO toUnit]}, units in upper case. */
  record IntervalValue(Position at, Expression value, String unit, @Nullable String toUnit)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A column, variable or alias, and fields below it. A date part such as DAY is also a path. */
  record Path(Position at, List<String> parts) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A field of something that is not a path, such as {@code f(x).a}. */
  record FieldAccess(Position at, Expression base, String field) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Subscript(Position at, Expression base, SubscriptMode mode, Expression index)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record NamedParameter(Position at, String name) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The nth question mark of the whole text, from 0. */
  record PositionalParameter(Position at, int index) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code @@error.message} has the name {@code error.message}. */
  record SystemVariable(Position at, String name) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The keyword DEFAULT, in VALUES or SET. */
  record Default(Position at) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Unary(Position at, UnaryOperator operator, Expression operand) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Binary(Position at, BinaryOperator operator, Expression left, Expression right)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Two or more operands, so that a long chain makes no deep tree. */
  record Logical(Position at, LogicalOperator operator, List<Expression> operands)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Is(Position at, Expression operand, boolean negated, Truth truth) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Between(Position at, Expression operand, boolean negated, Expression low, Expression high)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record InList(Position at, Expression operand, boolean negated, List<Expression> values)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record InQuery(Position at, Expression operand, boolean negated, Query query)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record InUnnest(Position at, Expression operand, boolean negated, Expression array)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code LIKE ANY} or {@code LIKE ALL}. A list of patterns becomes an array. */
  record QuantifiedLike(
      Position at, Expression operand, boolean negated, boolean all, Expression patterns)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Case(
      Position at, @Nullable Expression operand, List<When> whens, @Nullable Expression otherwise)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Cast(
      Position at,
      Expression operand,
      SqlType type,
      boolean safe,
      @Nullable Expression format,
      @Nullable Expression timeZone)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The part is a path such as DAY, or the call {@code WEEK(MONDAY)}. */
  record Extract(Position at, Expression part, Expression source, @Nullable Expression timeZone)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * A function call. The name is as written, dots included, less any {@code SAFE.} prefix.
   * CURRENT_DATE and its kin are calls even without parentheses.
   */
  record Call(
      Position at,
      String name,
      boolean safe,
      List<Expression> arguments,
      Modifiers modifiers,
      @Nullable Window over)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The argument of {@code COUNT(*)}. */
  record Star(Position at) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record NamedArgument(Position at, String name, Expression value) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code TABLE t}, as an argument of a table function. */
  record TableArgument(Position at, ObjectName table) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record ArrayValue(Position at, @Nullable SqlType elementType, List<Expression> elements)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code STRUCT(a AS x)}, {@code STRUCT<x INT64>(a)} or {@code (a, b)}. */
  record StructValue(Position at, @Nullable SqlType type, List<StructField> fields)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Subquery(Position at, SubqueryKind kind, Query query) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record When(Position at, Expression condition, Expression result) implements Node {}

  record StructField(Position at, Expression value, @Nullable String name) implements Node {}

  /** What an aggregate call may hold besides its arguments. */
  record Modifiers(
      Position at,
      boolean distinct,
      NullHandling nulls,
      @Nullable Expression havingMax,
      @Nullable Expression havingMin,
      List<SortKey> orderBy,
      @Nullable Expression limit)
      implements Node {
    public static final Modifiers NONE =
        new Modifiers(Position.NONE, false, NullHandling.UNSPECIFIED, null, null, List.of(), null);
  }

  enum NullHandling {
    UNSPECIFIED,
    IGNORE,
    RESPECT
  }

  enum SubscriptMode {
    PLAIN,
    OFFSET,
    SAFE_OFFSET,
    ORDINAL,
    SAFE_ORDINAL
  }

  enum UnaryOperator {
    PLUS,
    MINUS,
    BIT_NOT,
    NOT
  }

  enum LogicalOperator {
    AND,
    OR
  }

  enum Truth {
    NULL,
    TRUE,
    FALSE,
    UNKNOWN
  }

  enum SubqueryKind {
    SCALAR,
    ARRAY,
    EXISTS
  }

  /** One method for each kind of node, so that the compiler finds a missing case. */
  interface Visitor<R> {
    R visit(NullLiteral node);

    R visit(BoolLiteral node);

    R visit(IntegerLiteral node);

    R visit(FloatLiteral node);

    R visit(StringLiteral node);

    R visit(BytesLiteral node);

    R visit(TypedLiteral node);

    R visit(IntervalValue node);

    R visit(Path node);

    R visit(FieldAccess node);

    R visit(Subscript node);

    R visit(NamedParameter node);

    R visit(PositionalParameter node);

    R visit(SystemVariable node);

    R visit(Default node);

    R visit(Unary node);

    R visit(Binary node);

    R visit(Logical node);

    R visit(Is node);

    R visit(Between node);

    R visit(InList node);

    R visit(InQuery node);

    R visit(InUnnest node);

    R visit(QuantifiedLike node);

    R visit(Case node);

    R visit(Cast node);

    R visit(Extract node);

    R visit(Call node);

    R visit(Star node);

    R visit(NamedArgument node);

    R visit(TableArgument node);

    R visit(ArrayValue node);

    R visit(StructValue node);

    R visit(Subquery node);
  }
}

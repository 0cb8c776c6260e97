package dev.bqgate.dialect.legacy.function;

import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Level;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.model.Type;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Operation;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.BinaryOperator;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Translates one operator, given its translated operands. */
public final class Operators {
  private final Context context;
  private final Operation operation;
  private final Position at;
  private final Level level;
  private final Coercions coercions;

  private Operators(Context context, Operation operation, Level level) {
    this.context = context;
    this.operation = operation;
    this.at = operation.at();
    this.level = level;
    this.coercions = new Coercions(context, at);
  }

  public static Value apply(
      Context context, Operation operation, List<Value> operands, Level level) {
    return new Operators(context, operation, level).apply(operands);
  }

  private Value apply(List<Value> operands) {
    String operator = operation.operator();
    return switch (operator) {
      case "+", "-", "*" -> arithmetic(operands);
      case "/" -> divide(operands);
      case "%" -> remainder(operands);
      case "~" -> result(Sql.of("~@a", all(operands, Type.INTEGER).get(0)), Type.INTEGER);
      case "&", "|", "^", "<<", ">>" -> bitwise(operands);
      case "CASE", "SIMPLE CASE" -> caseExpression(operands);
      default -> result(condition(operands), Type.BOOLEAN);
    };
  }

  private Expression condition(List<Value> operands) {
    String operator = operation.operator();
    boolean negated = operation.negated();
    return switch (operator) {
      case "AND", "OR" ->
          new Expression.Logical(
              at, Expression.LogicalOperator.valueOf(operator), all(operands, Type.BOOLEAN));
      case "NOT" -> Sql.of("NOT @a", all(operands, Type.BOOLEAN).get(0));
      case "IS NULL" ->
          new Expression.Is(at, operands.get(0).sql(), negated, Expression.Truth.NULL);
      case "IS TRUE", "IS FALSE" ->
          new Expression.Is(
              at,
              all(operands, Type.BOOLEAN).get(0),
              negated,
              Expression.Truth.valueOf(operator.substring(3)));
      case "LIKE" -> fill(negated ? "@a NOT LIKE @b" : "@a LIKE @b", texts(operands));
      case "CONTAINS" ->
          fill(negated ? "STRPOS(@a, @b) = 0" : "STRPOS(@a, @b) > 0", texts(operands));
      case "BETWEEN" ->
          fill(negated ? "@a NOT BETWEEN @b AND @c" : "@a BETWEEN @b AND @c", comparable(operands));
      case "IN" -> inList(operands);
      default -> comparison(operands);
    };
  }

  private Expression comparison(List<Value> operands) {
    // BigQuery refuses to compare with the literal NULL.
    return operands.stream().anyMatch(operand -> operand.type() == Type.NULL)
        ? Sql.cast(Sql.NULL, SqlType.BOOL, false)
        : binary(comparable(operands));
  }

  private Expression inList(List<Value> operands) {
    if (operands.stream().anyMatch(operand -> operand.type() == Type.NULL)) {
      context.note(
          at,
          "What legacy SQL does with NULL in an IN list is not known. Here a value that is not in the list gives NULL.");
    }
    List<Expression> values = comparable(operands);
    return new Expression.InList(
        at, values.get(0), operation.negated(), values.subList(1, values.size()));
  }

  private Value arithmetic(List<Value> operands) {
    if (operands.size() == 1) {
      Value number = coercions.to(operands.get(0), Type.NUMBER);
      return operation.operator().equals("-")
          ? result(negate(number.sql()), number.type())
          : number;
    }
    boolean concatenation =
        operation.operator().equals("+") && Coercions.commonType(operands) == Type.STRING;
    if (concatenation) {
      return result(fill("CONCAT(@a, @b)", all(operands, Type.STRING)), Type.STRING);
    }
    List<Value> numbers = numbers(operands);
    return result(binary(Value.sql(numbers)), Coercions.commonType(numbers));
  }

  private static Expression negate(Expression number) {
    return number instanceof Expression.FloatLiteral literal && !literal.text().startsWith("-")
        ? new Expression.FloatLiteral(literal.at(), "-" + literal.text())
        : Sql.of("-@a", number);
  }

  private Value divide(List<Value> operands) {
    List<Value> numbers = numbers(operands);
    Type common = Coercions.commonType(numbers);
    Expression quotient =
        fill(isNonZero(numbers.get(1)) ? "@a / @b" : "SAFE_DIVIDE(@a, @b)", Value.sql(numbers));
    return result(quotient, common.kind() == Type.Kind.OTHER ? common : Type.FLOAT);
  }

  private Value remainder(List<Value> operands) {
    operands.forEach(operand -> operand.type().suggest(Type.INTEGER));
    List<Value> numbers = numbers(operands);
    Type common = Coercions.commonType(numbers);
    if (common != Type.FLOAT) {
      return result(
          fill(isNonZero(numbers.get(1)) ? "MOD(@a, @b)" : "SAFE.MOD(@a, @b)", Value.sql(numbers)),
          common == Type.NUMBER ? Type.INTEGER : common);
    }
    numbers.forEach(number -> context.copy(number.sql(), at));
    return result(fill("@a - @b * TRUNC(SAFE_DIVIDE(@a, @b))", Value.sql(numbers)), Type.FLOAT);
  }

  private Value bitwise(List<Value> operands) {
    if (operation.operator().equals(">>")) {
      context.note(
          at,
          "GoogleSQL's >> fills with zeros. What legacy SQL does with a negative number is not known.");
    }
    return result(binary(all(operands, Type.INTEGER)), Type.INTEGER);
  }

  private Value caseExpression(List<Value> operands) {
    int first = operation.operator().equals("CASE") ? 0 : 1;
    List<Value> tests = new ArrayList<>(operands.subList(0, first));
    List<Value> results = new ArrayList<>();
    for (int i = first; i < operands.size(); i++) {
      boolean test = (i - first) % 2 == 0 && i + 1 < operands.size();
      (test ? tests : results).add(operands.get(i));
    }
    List<Expression> conditions = first == 0 ? all(tests, Type.BOOLEAN) : comparable(tests);
    List<Value> branches = coercions.unify(results);
    List<Expression.When> whens = new ArrayList<>();
    for (Expression condition : conditions.subList(first, conditions.size())) {
      whens.add(new Expression.When(Position.NONE, condition, branches.get(whens.size()).sql()));
    }
    Expression otherwise = branches.size() > whens.size() ? branches.get(whens.size()).sql() : null;
    return result(
        new Expression.Case(at, first == 0 ? null : conditions.get(0), whens, otherwise),
        branches.get(0).type());
  }

  private static boolean isNonZero(Value number) {
    return (number.sql() instanceof Expression.IntegerLiteral integer && integer.value() != 0)
        || (number.sql() instanceof Expression.FloatLiteral real
            && Double.parseDouble(real.text()) != 0);
  }

  private List<Value> numbers(List<Value> operands) {
    return operands.stream().map(operand -> coercions.to(operand, Type.NUMBER)).toList();
  }

  private List<Expression> all(List<Value> operands, Type type) {
    return operands.stream().map(operand -> coercions.to(operand, type).sql()).toList();
  }

  private List<Expression> texts(List<Value> operands) {
    return comparable(
        operands.stream().map(operand -> coercions.to(operand, Type.STRING)).toList());
  }

  private List<Expression> comparable(List<Value> operands) {
    return coercions.unify(operands).stream().map(operand -> foldCase(context, operand)).toList();
  }

  /** The value as IGNORE CASE compares it. */
  public static Expression foldCase(Context context, Value value) {
    if (!context.ignoreCase() || value.type() != Type.STRING) {
      return value.sql();
    }
    return value.sql() instanceof Expression.StringLiteral text
        ? new Expression.StringLiteral(text.at(), text.value().toLowerCase(Locale.ROOT))
        : Sql.of("LOWER(@a)", value.sql());
  }

  private Expression binary(List<Expression> operands) {
    return new Expression.Binary(
        at, BinaryOperator.of(operation.operator()), operands.get(0), operands.get(1));
  }

  private static Expression fill(String template, List<Expression> operands) {
    return Sql.of(template, operands.toArray(Expression[]::new));
  }

  private Value result(Expression sql, Type type) {
    return new Value(sql, type, level);
  }
}

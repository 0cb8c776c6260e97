package dev.bqgate.sandbox.engine.compile;

import static dev.bqgate.sandbox.engine.compile.ExpressionCompiler.at;
import static dev.bqgate.sandbox.engine.compile.ExpressionCompiler.truth;
import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.sandbox.engine.function.Comparisons;
import dev.bqgate.sandbox.engine.function.Conversions;
import dev.bqgate.sandbox.engine.function.Typed;
import dev.bqgate.sandbox.engine.store.Values;
import java.util.List;
import java.util.stream.Stream;

/** Compiles the tests of one value against several: BETWEEN, IN, and LIKE ANY or ALL. */
final class Memberships {
  private final Compiler compiler;
  private final Conversions conversions;
  private final Scope scope;
  private final ExpressionCompiler expressions;

  Memberships(Compiler compiler, Scope scope) {
    this.compiler = compiler;
    this.conversions = compiler.conversions;
    this.scope = scope;
    this.expressions = new ExpressionCompiler(compiler, scope);
  }

  Typed between(Expression.Between node) {
    List<Typed> operands = expressions.compile(List.of(node.operand(), node.low(), node.high()));
    return at(
        node,
        () -> {
          List<Typed> values = conversions.unify(operands, "operator BETWEEN");
          return values
              .get(0)
              .once(
                  value ->
                      truth(
                          "(%s AND %s)"
                              .formatted(
                                  compiler.comparisons.compare(">=", value, values.get(1)),
                                  compiler.comparisons.compare("<=", value, values.get(2))),
                          node.negated()));
        });
  }

  Typed inList(Expression.InList node) {
    List<Typed> operands =
        expressions.compile(
            Stream.concat(Stream.of(node.operand()), node.values().stream()).toList());
    return at(
        node,
        () -> {
          List<Typed> values = conversions.unify(operands, "operator IN");
          Stream<Typed> list = values.stream().skip(1);
          return values
              .get(0)
              .once(
                  operand ->
                      truth(
                          Comparisons.isPlain(operand.type())
                              ? list.map(Typed::sql)
                                  .collect(joining(", ", "(" + operand.sql() + " IN (", "))"))
                              : list.map(value -> compiler.comparisons.compare("=", operand, value))
                                  .collect(joining(" OR ", "(", ")")),
                          node.negated()));
        });
  }

  Typed inQuery(Expression.InQuery node) {
    Typed operand = expressions.compile(node.operand());
    Relation relation = compiler.query(node.query(), scope);
    return at(
        node,
        () ->
            truth(
                in(operand, relation.single(node, "IN"), "(" + relation.sql() + ")"),
                node.negated()));
  }

  Typed inUnnest(Expression.InUnnest node) {
    Typed operand = expressions.compile(node.operand());
    Typed array = expressions.array(node.array(), operand.type());
    String element = compiler.newColumn("");
    Typed member = Typed.of(element, Values.partType(array.type(), 0));
    if (!array.isConstant()
        && !operand.isRandom()
        && !array.isRandom()
        && Comparisons.isPlain(member.type())
        && Conversions.coerces(operand, member.type())) {
      // With no subquery, this form also works in the condition of an outer join.
      String sql =
          "CASE WHEN coalesce(len(%2$s), 0) = 0 THEN false WHEN list_contains(%2$s, %1$s) THEN true WHEN %1$s IS NOT NULL AND list_count(%2$s) = len(%2$s) THEN false END"
              .formatted(conversions.coerce(operand, member.type()).sql(), array.sql());
      return truth(sql, node.negated());
    }
    return at(
        node,
        () ->
            truth(
                in(operand, member, "(SELECT unnest(%s) AS %s)".formatted(array.sql(), element)),
                node.negated()));
  }

  Typed like(Expression.QuantifiedLike node) {
    Typed operand = expressions.compile(node.operand());
    Typed patterns = expressions.array(node.patterns(), operand.type());
    Typed pattern = Typed.of(compiler.newColumn(""), Values.partType(patterns.type(), 0));
    Typed test = truth(compiler.call("LIKE", operand, pattern).sql(), node.negated() != node.all());
    return truth(
        quantified(
            test.sql(), "(SELECT unnest(%s) AS %s)".formatted(patterns.sql(), pattern.sql())),
        node.all());
  }

  private String in(Typed operand, Typed member, String from) {
    List<Typed> pair = conversions.unify(List.of(operand, member), "operator IN");
    if (Comparisons.isPlain(pair.get(0).type())) {
      return "(%s IN (SELECT %s FROM %s))".formatted(pair.get(0).sql(), pair.get(1).sql(), from);
    }
    return quantified(compiler.comparisons.compare("=", operand, member), from);
  }

  /** Whether a condition holds for any row, in three-valued logic. */
  private static String quantified(String condition, String from) {
    return "(SELECT CASE WHEN bool_or(holds) THEN true WHEN count(holds) = count(*) THEN false END FROM (SELECT %s AS holds FROM %s))"
        .formatted(condition, from);
  }
}

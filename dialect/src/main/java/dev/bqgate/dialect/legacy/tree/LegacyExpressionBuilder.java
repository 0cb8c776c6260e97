package dev.bqgate.dialect.legacy.tree;

import static dev.bqgate.dialect.syntax.parser.Builders.boundKind;
import static dev.bqgate.dialect.syntax.parser.Builders.each;
import static dev.bqgate.dialect.syntax.parser.Builders.keyword;
import static dev.bqgate.dialect.syntax.parser.Builders.optional;
import static dev.bqgate.dialect.syntax.parser.Builders.upper;

import dev.bqgate.dialect.legacy.grammar.LegacySqlBaseVisitor;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.BetweenContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.BoundContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.CallContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.CaseExpressionContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.CastContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.ComparisonContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.ConjunctionContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.ExpressionContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.ExpressionsContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.FieldContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.FrameContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.InContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.IsContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.LiteralContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.MatchContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.NegationContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.OperandContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.ParameterContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.ParenthesizedContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.ScalarSubqueryContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.WindowContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.WithinContext;
import dev.bqgate.dialect.legacy.report.Notes;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Bound;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Call;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Cast;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Frame;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.InQuery;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Literal;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Name;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Operation;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Over;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Subquery;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Within;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Builds legacy expressions from their parse trees. */
final class LegacyExpressionBuilder extends LegacySqlBaseVisitor<LegacyExpression> {
  private final LegacyParser parser;
  private final Notes notes;

  /** The WITHIN that ends the select item being built, and so scopes all of it. */
  private @Nullable WithinContext itemScope;

  LegacyExpressionBuilder(LegacyParser parser, Notes notes) {
    this.parser = parser;
    this.notes = notes;
  }

  LegacyExpression item(ExpressionContext context) {
    ParseTree last = context;
    while (!(last instanceof WithinContext) && last.getChildCount() > 0) {
      last = last.getChild(last.getChildCount() - 1);
    }
    if (!(last instanceof WithinContext within)) {
      return visit(context);
    }
    WithinContext enclosing = itemScope;
    itemScope = within;
    LegacyExpression value = visit(context);
    itemScope = enclosing;
    return new Within(parser.at(context), value, parser.node(within.path()));
  }

  List<LegacyExpression> list(@Nullable ExpressionsContext context) {
    return context == null ? List.of() : each(context.expression(), this::visitExpression);
  }

  Expression integer(String digits, Position position, Position reportAt) {
    boolean hex = upper(digits).startsWith("0X");
    try {
      return new Expression.IntegerLiteral(
          position, hex ? Long.parseUnsignedLong(digits.substring(2), 16) : Long.parseLong(digits));
    } catch (NumberFormatException e) {
      throw new TranslationException(
          "The integer " + digits + " does not fit in 64 bits. Write it with a decimal point",
          reportAt);
    }
  }

  private LegacyExpression operation(
      ParserRuleContext context,
      String operator,
      boolean negated,
      List<? extends ParserRuleContext> operands) {
    return new Operation(parser.at(context), operator, negated, each(operands, this::visit));
  }

  @Override
  public LegacyExpression visitExpression(ExpressionContext context) {
    return context.getChildCount() == 1
        ? visitConjunction(context.conjunction(0))
        : operation(context, "OR", false, context.conjunction());
  }

  @Override
  public LegacyExpression visitConjunction(ConjunctionContext context) {
    return context.getChildCount() == 1
        ? visitNegation(context.negation(0))
        : operation(context, "AND", false, context.negation());
  }

  @Override
  public LegacyExpression visitNegation(NegationContext context) {
    return context.predicate() != null
        ? context.predicate().accept(this)
        : operation(context, "NOT", false, List.of(context.negation()));
  }

  @Override
  public LegacyExpression visitComparison(ComparisonContext context) {
    String operator = context.operator.getText().replace("==", "=").replace("<>", "!=");
    return operation(context, operator, false, List.of(context.predicate(), context.operand()));
  }

  @Override
  public LegacyExpression visitMatch(MatchContext context) {
    return operation(
        context,
        upper(context.operator.getText()),
        context.not != null,
        List.of(context.predicate(), context.operand()));
  }

  @Override
  public LegacyExpression visitBetween(BetweenContext context) {
    return operation(
        context,
        "BETWEEN",
        context.not != null,
        List.of(context.predicate(), context.operand(0), context.operand(1)));
  }

  @Override
  public LegacyExpression visitIn(InContext context) {
    if (context.query() != null) {
      return new InQuery(
          parser.at(context),
          visit(context.predicate()),
          context.not != null,
          parser.query(context.query()));
    }
    List<ParserRuleContext> operands = new ArrayList<>(List.of(context.predicate()));
    operands.addAll(context.expressions().expression());
    if (operands.size() == 2) {
      LegacyExpression left = visit(operands.get(0));
      LegacyExpression only = visit(operands.get(1));
      return only instanceof Subquery subquery
          ? new InQuery(parser.at(context), left, context.not != null, subquery.query())
          : new Operation(parser.at(context), "IN", context.not != null, List.of(left, only));
    }
    return operation(context, "IN", context.not != null, operands);
  }

  @Override
  public LegacyExpression visitIs(IsContext context) {
    return operation(
        context,
        "IS " + upper(context.truth.getText()),
        context.not != null,
        List.of(context.predicate()));
  }

  @Override
  public LegacyExpression visitOperand(OperandContext context) {
    Position at = parser.at(context);
    if (context.term() != null) {
      LegacyExpression term = context.term().accept(this);
      WithinContext within = context.within();
      return within == null || within.equals(itemScope)
          ? term
          : new Within(at, term, parser.node(within.path()));
    }
    String operator = context.operator.getText().replace("!", "NOT");
    if (context.operand(1) != null) {
      return new Operation(
          at,
          operator,
          false,
          List.of(visitOperand(context.operand(0)), visitOperand(context.operand(1))));
    }
    if (operator.equals("-")
        && context.operand(0).term() instanceof LiteralContext number
        && number.getText().matches("\\d+")) {
      return new Literal(at, integer("-" + number.getText(), at, at));
    }
    return operation(context, operator, false, context.operand());
  }

  @Override
  public LegacyExpression visitLiteral(LiteralContext context) {
    Position at = parser.at(context);
    String text = context.getText();
    Expression value =
        switch (context.getStart().getType()) {
          case LegacySqlParser.STRING ->
              new Expression.StringLiteral(at, LegacyStrings.decode(text, at, notes));
          case LegacySqlParser.INTEGER -> integer(text, at, at);
          case LegacySqlParser.FLOAT -> new Expression.FloatLiteral(at, text);
          default ->
              text.equalsIgnoreCase("NULL")
                  ? new Expression.NullLiteral(at)
                  : new Expression.BoolLiteral(at, Boolean.parseBoolean(text));
        };
    return new Literal(at, value);
  }

  @Override
  public LegacyExpression visitCall(CallContext context) {
    String name = upper(context.function.getText());
    if (context.all != null && !name.equals("COUNT")) {
      throw new TranslationException("Only COUNT takes * as its argument", parser.at(context));
    }
    return new Call(
        parser.at(context),
        name,
        context.distinct != null,
        list(context.expressions()),
        optional(context.window(), this::over));
  }

  private Over over(WindowContext context) {
    return new Over(
        parser.at(context),
        list(context.expressions()),
        parser.orderBy(context.orderBy()),
        optional(context.frame(), this::frame));
  }

  private Frame frame(FrameContext context) {
    Bound end =
        context.bound(1) == null
            ? new Bound(parser.at(context), Window.BoundKind.CURRENT_ROW, null)
            : bound(context.bound(1));
    return new Frame(
        parser.at(context), keyword(context.unit, Window.Unit.ROWS), bound(context.bound(0)), end);
  }

  private Bound bound(BoundContext context) {
    return new Bound(
        parser.at(context),
        boundKind(context.direction, context.operand() != null),
        optional(context.operand(), this::visit));
  }

  @Override
  public LegacyExpression visitParameter(ParameterContext context) {
    throw new TranslationException(
        "Legacy SQL has no parameters. Translate the query with a constant here, and put the parameter into the translation",
        parser.at(context));
  }

  @Override
  public LegacyExpression visitField(FieldContext context) {
    return new Name(parser.at(context), parser.path(context.path()));
  }

  @Override
  public LegacyExpression visitCast(CastContext context) {
    return new Cast(parser.at(context), visit(context.expression()), context.WORD().getText());
  }

  @Override
  public LegacyExpression visitCaseExpression(CaseExpressionContext context) {
    List<ExpressionContext> operands = new ArrayList<>();
    Optional.ofNullable(context.subject).ifPresent(operands::add);
    context.when().forEach(when -> operands.addAll(when.expression()));
    Optional.ofNullable(context.otherwise).ifPresent(operands::add);
    return operation(context, context.subject == null ? "CASE" : "SIMPLE CASE", false, operands);
  }

  @Override
  public LegacyExpression visitScalarSubquery(ScalarSubqueryContext context) {
    return new Subquery(parser.at(context), parser.query(context.query()));
  }

  @Override
  public LegacyExpression visitParenthesized(ParenthesizedContext context) {
    return visitExpression(context.expression());
  }
}

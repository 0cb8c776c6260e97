package dev.bqgate.dialect.legacy.function;

import static java.util.Objects.requireNonNull;

import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.model.Type;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.tree.Calls;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Call;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.SortKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of an aggregate function, with its translated arguments. */
public final class AggregateCall {
  private static final int DEFAULT_QUANTILES = 100;

  private final Context context;
  private final Call call;
  private final Position at;
  private final Coercions coercions;

  /** What varies from row to row: one value, two for a correlation, none for COUNT(*). */
  private final List<Value> inputs = new ArrayList<>();

  private final List<Value> constants = new ArrayList<>();

  public AggregateCall(Context context, Call call, List<Value> arguments) {
    this.context = context;
    this.call = call;
    this.at = call.at();
    this.coercions = new Coercions(context, at);
    switch (call.name()) {
      case "NTH" -> take(arguments, 2, 2, 1, 2, Type.NULL);
      case "COUNT" ->
          take(arguments, 0, call.distinct() ? 2 : 1, 0, Math.min(1, arguments.size()), Type.NULL);
      case "CORR", "COVAR_POP", "COVAR_SAMP" -> take(arguments, 2, 2, 0, 2, Type.NUMBER);
      case "QUANTILES" -> take(arguments, 1, 2, 0, 1, Type.NULL);
      case "GROUP_CONCAT", "GROUP_CONCAT_UNQUOTED" -> take(arguments, 1, 2, 0, 1, Type.STRING);
      case "EVERY", "SOME" -> take(arguments, 1, 1, 0, 1, Type.BOOLEAN);
      case "BIT_AND", "BIT_OR", "BIT_XOR" -> take(arguments, 1, 1, 0, 1, Type.INTEGER);
      case "MIN", "MAX", "FIRST", "LAST", "NEST", "UNIQUE", "EXACT_COUNT_DISTINCT", "GROUPING" ->
          take(arguments, 1, 1, 0, 1, Type.NULL);
      case "TOP" ->
          throw new TranslationException(
              "TOP must be selected alone with COUNT(*), without GROUP BY", at);
      default -> take(arguments, 1, 1, 0, 1, Type.NUMBER);
    }
  }

  private void take(List<Value> arguments, int least, int most, int from, int to, Type type) {
    ScalarFunctions.expectArguments(call, least, most);
    for (int i = 0; i < arguments.size(); i++) {
      if (i >= from && i < to) {
        inputs.add(coercions.to(arguments.get(i), type));
      } else {
        constants.add(arguments.get(i));
      }
    }
  }

  public String name() {
    return call.name();
  }

  public Position at() {
    return at;
  }

  public List<Value> inputs() {
    return inputs;
  }

  /** Whether the result is an array, which legacy SQL sees as a repeated value. */
  public boolean collects() {
    return Calls.COLLECTING.contains(call.name());
  }

  /** Whether the result depends on the order of the input. */
  public static boolean isOrdered(Call call) {
    return !call.distinct()
        && (Calls.POSITIONAL.contains(call.name())
            || call.name().startsWith("GROUP_CONCAT")
            || call.name().equals("NEST"));
  }

  public boolean isOrdered() {
    return isOrdered(call);
  }

  /** Whether the result stays the same if an input is repeated. */
  public boolean ignoresRepeats() {
    return call.distinct()
        || call.name()
            .matches(
                "MIN|MAX|EVERY|SOME|BIT_AND|BIT_OR|UNIQUE|EXACT_COUNT_DISTINCT|GROUPING|FIRST|LAST");
  }

  /** The template that combines the results for parts of the input, if there is one. */
  public @Nullable String combiner() {
    if (call.distinct()) {
      return null;
    }
    return switch (call.name()) {
      case "COUNT" -> "IFNULL(SUM(@a), 0)";
      case "SUM", "MIN", "MAX", "BIT_AND", "BIT_OR", "BIT_XOR" -> call.name() + "(@a)";
      case "EVERY" -> "IFNULL(LOGICAL_AND(@a), TRUE)";
      case "SOME" -> "IFNULL(LOGICAL_OR(@a), FALSE)";
      default -> null;
    };
  }

  /** The type of the result, or of its elements if it collects. */
  public Type type() {
    return switch (call.name()) {
      case "COUNT", "EXACT_COUNT_DISTINCT", "GROUPING" -> Type.INTEGER;
      case "AVG",
          "CORR",
          "COVAR_POP",
          "COVAR_SAMP",
          "STDDEV",
          "STDDEV_POP",
          "STDDEV_SAMP",
          "VARIANCE",
          "VAR_POP",
          "VAR_SAMP" ->
          Type.FLOAT;
      default -> inputs.get(0).type();
    };
  }

  /** The element of an array that FIRST, LAST or NTH takes. */
  public Expression pick(Expression array) {
    return switch (call.name()) {
      case "FIRST" -> Sql.of("@a[SAFE_OFFSET(0)]", array);
      case "LAST" -> Sql.of("ARRAY_REVERSE(@a)[SAFE_OFFSET(0)]", array);
      default -> Sql.of("@a[SAFE_ORDINAL(@b)]", array, Sql.integer(constant(1)));
    };
  }

  /** The GoogleSQL aggregate over the given form of the inputs, read in the given order if any. */
  public Expression build(List<Expression> values, List<SortKey> order) {
    Expression value = values.isEmpty() ? new Expression.Star(Position.NONE) : values.get(0);
    return switch (call.name()) {
      case "COUNT" -> count(value);
      case "EXACT_COUNT_DISTINCT" -> Sql.of("COUNT(DISTINCT @a)", value);
      case "EVERY", "SOME" -> Sql.of(requireNonNull(combiner()), value);
      case "GROUP_CONCAT" -> concatenate(quoteAsCsv(value), order);
      case "GROUP_CONCAT_UNQUOTED" -> concatenate(value, order);
      case "FIRST", "LAST", "NTH" -> positional(value, order);
      case "NEST" -> arrayOf(value, order, null);
      case "UNIQUE" -> Sql.of("ARRAY_AGG(DISTINCT @a IGNORE NULLS)", value);
      case "QUANTILES" -> quantiles(value);
      default ->
          aggregate(call.name(), values, Expression.NullHandling.UNSPECIFIED, List.of(), null);
    };
  }

  private Expression count(Expression value) {
    inputs.forEach(input -> ScalarFunctions.noteJsonNull(context, at, input));
    if (call.distinct() && call.over() == null) {
      context.note(
          at,
          "COUNT(DISTINCT) is now exact. Legacy SQL estimated it above a threshold, 1000 by default.");
    }
    return aggregate("COUNT", List.of(value), Expression.NullHandling.UNSPECIFIED, List.of(), null);
  }

  private Expression quoteAsCsv(Expression text) {
    // A plain cast is of a number or a time, whose text holds no quote.
    return text instanceof Expression.Cast cast && !cast.safe()
        ? text
        : Sql.of(
            "IF(STRPOS(@a, '\"') > 0, CONCAT('\"', REPLACE(@a, '\"', '\"\"'), '\"'), @a)",
            context.copy(text, at));
  }

  private Expression concatenate(Expression text, List<SortKey> order) {
    List<Expression> arguments =
        Sql.concat(
            List.of(text),
            constants.stream()
                .map(separator -> coercions.to(separator, Type.STRING).sql())
                .toList());
    return aggregate(
        "STRING_AGG",
        arguments,
        Expression.NullHandling.UNSPECIFIED,
        isOrdered() ? order : List.of(),
        null);
  }

  private Expression positional(Expression value, List<SortKey> order) {
    long place = call.name().equals("NTH") ? constant(1) : 1;
    if (order.isEmpty()) {
      context.note(
          at,
          call.name()
              + " depends on the order in which rows arrive, and no sorted subquery gives one. Any row may be chosen.");
      if (place == 1) {
        return Sql.of("ANY_VALUE(@a)", value);
      }
    }
    List<SortKey> keys =
        call.name().equals("LAST")
            ? order.stream().map(key -> Sql.sort(key.value(), !key.descending())).toList()
            : order;
    return Sql.of(
        "@a[SAFE_ORDINAL(@b)]", arrayOf(value, keys, Sql.integer(place)), Sql.integer(place));
  }

  private Expression quantiles(Expression value) {
    context.note(
        at,
        "QUANTILES becomes APPROX_QUANTILES. Both are estimates, and they can differ on large inputs.");
    return Sql.of(
        "APPROX_QUANTILES(@a, @b)",
        value,
        Sql.integer((constants.isEmpty() ? DEFAULT_QUANTILES : constant(2)) - 1));
  }

  private Expression arrayOf(Expression value, List<SortKey> order, @Nullable Expression limit) {
    return aggregate(
        "ARRAY_AGG",
        List.of(value),
        Expression.NullHandling.IGNORE,
        call.distinct() ? List.of() : order,
        limit);
  }

  private Expression aggregate(
      String name,
      List<Expression> arguments,
      Expression.NullHandling nulls,
      List<SortKey> order,
      @Nullable Expression limit) {
    Expression.Modifiers modifiers =
        new Expression.Modifiers(Position.NONE, call.distinct(), nulls, null, null, order, limit);
    return new Expression.Call(Position.NONE, name, false, arguments, modifiers, null);
  }

  private long constant(long least) {
    if (constants.get(0).sql() instanceof Expression.IntegerLiteral number
        && number.value() >= least) {
      return number.value();
    }
    throw new TranslationException(
        call.name() + " needs an integer constant of at least " + least, at);
  }
}

package dev.bqgate.dialect.legacy.function;

import static java.util.Objects.requireNonNull;

import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Level;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.model.Type;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.tree.LegacyExpression;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Bound;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Call;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Frame;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Over;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Node;
import dev.bqgate.dialect.syntax.tree.SortKey;
import dev.bqgate.dialect.syntax.tree.Window;
import dev.bqgate.dialect.type.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Translates one call that has an OVER clause. */
public final class WindowFunctions {
  private final Context context;
  private final Call call;
  private final Over over;
  private final Function<LegacyExpression, Value> translator;
  private final Coercions coercions;
  private final List<Value> arguments;
  private final List<Value> inputs = new ArrayList<>();
  private final List<Expression> partition = new ArrayList<>();
  private final List<Value> orderValues;
  private final List<SortKey> order = new ArrayList<>();

  private WindowFunctions(
      Context context, Call call, Function<LegacyExpression, Value> translator) {
    this.context = context;
    this.call = call;
    this.over = requireNonNull(call.over());
    this.translator = translator;
    this.coercions = new Coercions(context, call.at());
    this.arguments = call.arguments().stream().map(this::input).toList();
    this.orderValues = over.orderBy().stream().map(key -> input(key.value())).toList();
    for (LegacyExpression key : over.partitionBy()) {
      Value value = input(key);
      // BigQuery does not partition by FLOAT64.
      partition.add(
          value.type() == Type.FLOAT ? Sql.cast(value.sql(), SqlType.STRING, false) : value.sql());
    }
    for (Value key : orderValues) {
      order.add(
          Sql.sort(
              hasValueRange() ? coercions.to(key, Type.NUMBER).sql() : key.sql(),
              over.orderBy().get(order.size()).descending()));
    }
  }

  /**
   * The result is at the deepest level that the call reads, which must then be flattened.
   *
   * @param arrival the order of a sorted subquery, which a window without its own goes by
   */
  public static Value apply(
      Context context,
      Call call,
      Function<LegacyExpression, Value> translator,
      Level record,
      List<SortKey> arrival) {
    WindowFunctions window = new WindowFunctions(context, call, translator);
    return window.apply(record.deepest(window.inputs, call.at()), arrival);
  }

  private Value apply(Level level, List<SortKey> arrival) {
    return switch (call.name()) {
      case "ROW_NUMBER" ->
          new Value(
              windowed(plain(0, 0), order.isEmpty() ? arrival : order, null), Type.INTEGER, level);
      case "RANK", "DENSE_RANK" ->
          new Value(windowed(plain(0, 0), someOrder(arrival), null), Type.INTEGER, level);
      case "NTILE" ->
          new Value(windowed(plain(1, 1), someOrder(arrival), null), Type.INTEGER, level);
      case "CUME_DIST", "PERCENT_RANK" ->
          new Value(windowed(plain(0, 0), someOrder(arrival), null), Type.FLOAT, level);
      case "LAG", "LEAD" ->
          new Value(
              windowed(plain(1, 3), someOrder(arrival), null), arguments.get(0).type(), level);
      case "FIRST_VALUE", "LAST_VALUE" ->
          new Value(
              windowed(plain(1, 1), someOrder(arrival), frame()), arguments.get(0).type(), level);
      case "NTH_VALUE" ->
          new Value(
              windowed(plain(2, 2), someOrder(arrival), frame()), arguments.get(0).type(), level);
      case "PERCENTILE_CONT", "PERCENTILE_DISC" -> percentile(level);
      case "RATIO_TO_REPORT" -> ratio(level);
      case "AVG",
          "COUNT",
          "MAX",
          "MIN",
          "SUM",
          "STDDEV",
          "STDDEV_POP",
          "STDDEV_SAMP",
          "VARIANCE",
          "VAR_POP",
          "VAR_SAMP" ->
          aggregate(level);
      default ->
          throw new TranslationException(
              call.name() + " is not a window function in legacy SQL", call.at());
    };
  }

  private Value aggregate(Level level) {
    if (call.distinct() && (!order.isEmpty() || over.frame() != null)) {
      throw new TranslationException(
          "GoogleSQL has no running COUNT(DISTINCT). Mark the first row of each value with ROW_NUMBER in a subquery, and sum the marks",
          call.at());
    }
    AggregateCall aggregate = new AggregateCall(context, call, arguments);
    Expression.Call built =
        (Expression.Call) aggregate.build(Value.sql(aggregate.inputs()), List.of());
    return new Value(windowed(built, order, frame()), aggregate.type(), level);
  }

  private Value percentile(Level level) {
    ScalarFunctions.expectArguments(call, 1, 1);
    if (order.size() != 1) {
      throw new TranslationException(
          call.name() + " takes its value from a single ORDER BY key", call.at());
    }
    boolean continuous = call.name().equals("PERCENTILE_CONT");
    context.note(
        call.at(), call.name() + " ignores NULLs. What legacy SQL does with them is not known.");
    Value value = continuous ? coercions.to(orderValues.get(0), Type.NUMBER) : orderValues.get(0);
    Expression fraction = arguments.get(0).sql();
    if (order.get(0).descending()) {
      fraction = complement(fraction);
      if (!continuous) {
        context.note(
            call.at(),
            "PERCENTILE_DISC in descending order can pick the neighbouring value where the percentile falls between two rows.");
      }
    }
    Expression sql =
        windowed(Sql.call(call.name(), List.of(value.sql(), fraction)), List.of(), null);
    return new Value(sql, continuous ? Type.FLOAT : value.type(), level);
  }

  /** BigQuery wants a literal here, not {@code 1 - p}. */
  private Expression complement(Expression fraction) {
    if (fraction instanceof Expression.IntegerLiteral whole) {
      return Sql.integer(1 - whole.value());
    }
    if (fraction instanceof Expression.FloatLiteral real
        && Math.abs(Double.parseDouble(real.text())) <= 1) {
      return new Expression.FloatLiteral(
          real.at(),
          BigDecimal.ONE
              .subtract(BigDecimal.valueOf(Double.parseDouble(real.text())))
              .toPlainString());
    }
    throw new TranslationException(call.name() + " needs a constant from 0 to 1", call.at());
  }

  /** A share of the whole partition, so an ORDER BY must not turn the sum into a running one. */
  private Value ratio(Level level) {
    ScalarFunctions.expectArguments(call, 1, 1);
    Expression part = context.copy(coercions.to(arguments.get(0), Type.NUMBER).sql(), call.at());
    return new Value(
        Sql.of(
            "SAFE_DIVIDE(@a, @b)", part, windowed(Sql.call("SUM", List.of(part)), List.of(), null)),
        Type.FLOAT,
        level);
  }

  private Expression.Call plain(int least, int most) {
    ScalarFunctions.expectArguments(call, least, most);
    return Sql.call(call.name(), Value.sql(arguments));
  }

  private List<SortKey> someOrder(List<SortKey> arrival) {
    if (!order.isEmpty()) {
      return order;
    }
    context.note(
        call.at(),
        call.name()
            + " has no ORDER BY, which GoogleSQL demands. It goes by the order of a sorted subquery, or else by none.");
    return arrival.isEmpty() ? List.of(Sql.sort(Sql.of("TRUE"), false)) : arrival;
  }

  private boolean hasValueRange() {
    Frame frame = over.frame();
    return frame != null
        && frame.unit() == Window.Unit.RANGE
        && (frame.start().offset() != null || frame.end().offset() != null);
  }

  private Window.@Nullable Frame frame() {
    Frame frame = over.frame();
    return frame == null
        ? null
        : new Window.Frame(Position.NONE, frame.unit(), bound(frame.start()), bound(frame.end()));
  }

  private Window.Bound bound(Bound bound) {
    return new Window.Bound(
        Position.NONE,
        bound.kind(),
        bound.offset() == null ? null : translator.apply(bound.offset()).sql());
  }

  private Expression windowed(
      Expression.Call function, List<SortKey> keys, Window.@Nullable Frame frame) {
    return new Expression.Call(
        call.at(),
        function.name(),
        false,
        function.arguments(),
        function.modifiers(),
        new Window(Position.NONE, null, partition, keys, frame));
  }

  private Value input(LegacyExpression expression) {
    Value value = translator.apply(expression);
    inputs.add(value);
    return value;
  }

  /** Whether the node is a window function that needs an order and gives none. */
  public static boolean goesByArrival(Node node) {
    return node instanceof Call call
        && call.over() != null
        && call.over().orderBy().isEmpty()
        && call.name().matches("ROW_NUMBER|NTILE|LAG|LEAD|.*(RANK|_DIST|_VALUE)");
  }
}

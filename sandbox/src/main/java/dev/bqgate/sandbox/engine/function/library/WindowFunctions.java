package dev.bqgate.sandbox.engine.function.library;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;

import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.sandbox.engine.function.Arguments;
import dev.bqgate.sandbox.engine.function.Body;
import dev.bqgate.sandbox.engine.function.CallSite;
import dev.bqgate.sandbox.engine.function.Casts;
import dev.bqgate.sandbox.engine.function.Library;
import dev.bqgate.sandbox.engine.function.Typed;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions that need an OVER clause. */
final class WindowFunctions {
  private WindowFunctions() {}

  static void declare(Library library) {
    for (String declaration :
        List.of(
            "ROW_NUMBER() -> INT64",
            "RANK() -> INT64",
            "DENSE_RANK() -> INT64",
            "PERCENT_RANK() -> FLOAT64",
            "CUME_DIST() -> FLOAT64",
            "NTILE(INT64) -> INT64",
            "LAG,LEAD(T, INT64?, T?) -> T",
            "FIRST_VALUE,LAST_VALUE(T) -> T",
            "NTH_VALUE(T, INT64) -> T")) {
      library.add(Library.Kind.ANALYTIC, declaration, WindowFunctions::sameInDuckDb);
    }
    for (String types : List.of("(FLOAT64, FLOAT64) -> FLOAT64", "(DECIMAL, DECIMAL) -> DECIMAL")) {
      library.add(
          Library.Kind.ANALYTIC,
          "PERCENTILE_CONT" + types,
          site -> percentile(site, WindowFunctions::continuous));
    }
    library.add(
        Library.Kind.ANALYTIC,
        "PERCENTILE_DISC(T, FLOAT64) -> T",
        site ->
            percentile(
                site,
                a ->
                    AggregateFunctions.discrete(
                        AggregateFunctions.sorted(a),
                        fraction(a).multiply(BigDecimal.valueOf(a.list(0).size())).doubleValue())));
  }

  private static Typed sameInDuckDb(CallSite site) {
    if (site.arguments().size() > 1
        && !(site.argument(1).value() instanceof Long offset && offset >= 0)) {
      throw invalidQuery(
          "The second argument of " + site.name() + " must be a constant that is not negative");
    }
    String nulls =
        site.modifiers().nulls() == Expression.NullHandling.IGNORE ? " IGNORE NULLS" : "";
    return site.result(
        site.name() + "(" + site.joined(", ") + nulls + ")" + site.modifiers().window());
  }

  private static Typed percentile(CallSite site, Body body) {
    return site.reduce(body, site.modifiers().nulls() == Expression.NullHandling.RESPECT);
  }

  private static BigDecimal fraction(Arguments a) {
    BigDecimal fraction = Casts.decimal(a.value(1));
    if (fraction.signum() < 0 || fraction.compareTo(BigDecimal.ONE) > 0) {
      throw invalidQuery("Percentile argument must be in [0, 1]; got " + a.value(1));
    }
    return fraction;
  }

  private static @Nullable Object continuous(Arguments a) {
    List<?> sorted = AggregateFunctions.sorted(a);
    BigDecimal position = fraction(a).multiply(BigDecimal.valueOf(sorted.size() - 1L));
    BigDecimal weight = position.remainder(BigDecimal.ONE);
    Object low = sorted.get(position.intValue());
    Object high = weight.signum() == 0 ? low : sorted.get(position.intValue() + 1);
    if (low == null || weight.signum() == 0) {
      return high;
    }
    BigDecimal between =
        Casts.decimal(low)
            .multiply(BigDecimal.ONE.subtract(weight))
            .add(Casts.decimal(high).multiply(weight));
    return low instanceof Double ? (Object) between.doubleValue() : between;
  }
}

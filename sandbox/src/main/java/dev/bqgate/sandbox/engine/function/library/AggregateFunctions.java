package dev.bqgate.sandbox.engine.function.library;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;
import static dev.bqgate.sandbox.fault.ApiException.notImplemented;

import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.type.Interval;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.sandbox.engine.function.Arguments;
import dev.bqgate.sandbox.engine.function.Body;
import dev.bqgate.sandbox.engine.function.CallSite;
import dev.bqgate.sandbox.engine.function.Intervals;
import dev.bqgate.sandbox.engine.function.Library;
import dev.bqgate.sandbox.engine.function.Typed;
import dev.bqgate.sandbox.engine.store.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Aggregates. Those on decimals finish in Java, since DuckDB would finish them in DOUBLE. */
final class AggregateFunctions {
  private static final Body MEAN =
      a -> MathFunctions.quotient(a, a.decimal(0), BigDecimal.valueOf(a.integer(1)));

  private AggregateFunctions() {}

  static void declare(Library library) {
    plain(library, "COUNT(ANY) -> INT64", "count");
    add(
        library,
        "COUNTIF(BOOL) -> INT64",
        site -> site.result(site.aggregate("count", "CASE WHEN $0 THEN 1 END")));
    plain(library, "ANY_VALUE(T) -> T", "any_value");
    plain(library, "LOGICAL_AND(BOOL) -> BOOL", "bool_and");
    plain(library, "LOGICAL_OR(BOOL) -> BOOL", "bool_or");
    for (String name : List.of("BIT_AND", "BIT_OR", "BIT_XOR")) {
      plain(library, name + "(INT64) -> INT64", name);
    }
    add(library, "MAX(T) -> T", site -> ordered(site, 0, site.aggregate("max", "$0")));
    // DuckDB's greatest double is NaN, which is also what BigQuery's MIN must give.
    add(
        library,
        "MIN(T) -> T",
        site ->
            ordered(
                site,
                0,
                site.type().kind() == TypeKind.FLOAT64
                    ? "(- " + site.aggregate("max", "- $0") + ")"
                    : site.aggregate("min", "$0")));
    add(
        library,
        "MAX_BY(T, ANY) -> T",
        site -> ordered(site, 1, site.aggregate("arg_max_null", "$0, $1")));
    add(
        library,
        "MIN_BY(T, ANY) -> T",
        site -> ordered(site, 1, site.aggregate("arg_min_null", "$0, $1")));
    sums(library);
    statistics(library);
    add(
        library,
        "ARRAY_AGG(T) -> ARRAY<T>",
        site -> site.collect(site.modifiers().nulls() != Expression.NullHandling.IGNORE));
    add(
        library,
        "ARRAY_CONCAT_AGG(ARRAY<T>) -> ARRAY<T>",
        site -> site.result("flatten(" + site.collect(false).sql() + ")"));
    add(
        library,
        "STRING_AGG(TEXT, TEXT?) -> TEXT",
        site ->
            site.reduce(
                a ->
                    a.list(0).isEmpty()
                        ? null
                        : ArrayFunctions.join(a.list(0), a.has(1) ? a.text(1) : ",", null),
                false));
    add(
        library,
        "APPROX_COUNT_DISTINCT(ANY) -> INT64",
        site -> site.result(site.aggregate("count", "DISTINCT $0")));
    add(
        library,
        "APPROX_QUANTILES(T, INT64) -> ARRAY<T>",
        site ->
            site.reduce(
                AggregateFunctions::quantiles,
                site.modifiers().nulls() == Expression.NullHandling.RESPECT));
    add(
        library,
        "GROUPING(ANY) -> INT64",
        site -> site.result(site.expand("CAST(GROUPING($0) AS BIGINT)")));
  }

  private static void sums(Library library) {
    add(
        library,
        "SUM(INT64) -> INT64",
        site -> site.result("CAST(" + site.aggregate("sum", "$0") + " AS BIGINT)"));
    add(
        library,
        "SUM(FLOAT64) -> FLOAT64",
        site ->
            site.conversions()
                .java(
                    AggregateFunctions::finiteSum,
                    site.type(),
                    site.result(site.aggregate("sum", "$0")),
                    site.result(site.aggregate("max", "abs($0)"))));
    // The passage through Java checks the 38 digits, which the sum itself does not.
    add(
        library,
        "SUM(NUMERIC) -> NUMERIC",
        site ->
            site.conversions()
                .java(a -> a.value(0), site.type(), site.result(site.aggregate("sum", "$0"))));
    add(
        library,
        "SUM(BIGNUMERIC) -> BIGNUMERIC",
        site -> site.reduce(AggregateFunctions::total, false));
    add(
        library,
        "SUM(INTERVAL) -> INTERVAL",
        site ->
            site.reduce(
                a ->
                    a.list(0).stream()
                        .map(Interval.class::cast)
                        .reduce(Intervals::plus)
                        .orElse(null),
                false));
    plain(library, "AVG(INT64) -> FLOAT64", "avg");
    plain(library, "AVG(FLOAT64) -> FLOAT64", "avg");
    add(
        library,
        "AVG(NUMERIC) -> NUMERIC",
        site ->
            site.conversions()
                .java(
                    MEAN,
                    site.type(),
                    site.result(site.aggregate("sum", "$0")),
                    Typed.of(site.aggregate("count", "$0"), SqlType.INT64)));
    add(
        library,
        "AVG(BIGNUMERIC) -> BIGNUMERIC",
        site ->
            site.reduce(
                a -> MathFunctions.quotient(a, total(a), BigDecimal.valueOf(a.list(0).size())),
                false));
    add(
        library,
        "AVG(INTERVAL) -> INTERVAL",
        site -> {
          throw notImplemented("AVG of INTERVAL values");
        });
  }

  private static void statistics(Library library) {
    plain(library, "STDDEV,STDDEV_SAMP(FLOAT64) -> FLOAT64", "stddev_samp");
    plain(library, "STDDEV_POP(FLOAT64) -> FLOAT64", "stddev_pop");
    plain(library, "VARIANCE,VAR_SAMP(FLOAT64) -> FLOAT64", "var_samp");
    plain(library, "VAR_POP(FLOAT64) -> FLOAT64", "var_pop");
    for (String name : List.of("COVAR_POP", "COVAR_SAMP")) {
      add(
          library,
          name + "(FLOAT64, FLOAT64) -> FLOAT64",
          site -> site.result(site.aggregate(name, "$0, $1")));
    }
    add(
        library,
        "CORR(FLOAT64, FLOAT64) -> FLOAT64",
        site ->
            site.result(
                "CASE WHEN %s > 1 THEN %s END"
                    .formatted(
                        site.aggregate("regr_count", "$0, $1"), site.aggregate("corr", "$0, $1"))));
  }

  private static void add(Library library, String declaration, Library.Emitter emitter) {
    library.add(Library.Kind.AGGREGATE, declaration, emitter);
  }

  private static void plain(Library library, String declaration, String function) {
    add(library, declaration, site -> site.result(site.aggregate(function, "$0")));
  }

  private static Typed ordered(CallSite site, int key, String sql) {
    if (!site.argument(key).kind().isOrderable()) {
      throw invalidQuery(
          site.name() + " is not defined for arguments of type " + site.argument(key).type());
    }
    return site.result(sql);
  }

  /** The second argument is the largest magnitude among the terms. */
  private static double finiteSum(Arguments a) {
    if (!Double.isFinite(a.real(0)) && Double.isFinite(a.real(1))) {
      throw invalidQuery("double overflow in SUM");
    }
    return a.real(0);
  }

  private static BigDecimal total(Arguments a) {
    return a.list(0).stream().map(BigDecimal.class::cast).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** The collected values in order, NULLs first. */
  static List<?> sorted(Arguments a) {
    SqlType type = Values.partType(a.type(0), 0);
    return a.list(0).stream()
        .sorted(Comparator.<Object>nullsFirst((x, y) -> Values.compare(type, x, y)))
        .toList();
  }

  /** The first value whose cumulative share reaches a fraction. */
  static @Nullable Object discrete(List<?> sorted, double rank) {
    return sorted.get(Math.max(0, (int) Math.ceil(rank) - 1));
  }

  private static List<@Nullable Object> quantiles(Arguments a) {
    long count = a.integer(1);
    if (count < 1 || count > 100_000) {
      throw invalidQuery("The second argument of APPROX_QUANTILES must be between 1 and 100000");
    }
    List<?> sorted = sorted(a);
    List<@Nullable Object> quantiles = new ArrayList<>();
    for (long i = 0; i <= count; i++) {
      quantiles.add(discrete(sorted, (double) (i * sorted.size()) / count));
    }
    return quantiles;
  }
}

package dev.bqgate.sandbox.engine.function.library;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;

import dev.bqgate.sandbox.engine.function.Body;
import dev.bqgate.sandbox.engine.function.CallSite;
import dev.bqgate.sandbox.engine.function.Comparisons;
import dev.bqgate.sandbox.engine.function.Library;
import dev.bqgate.sandbox.engine.function.Typed;

/** Functions that evaluate only the arguments they need. */
final class ConditionalFunctions {
  private static final Body RAISE =
      a -> {
        throw invalidQuery(String.valueOf(a.nullable(0)));
      };

  private ConditionalFunctions() {}

  static void declare(Library library) {
    library.sql("IF(BOOL, T, T) -> T", "CASE WHEN $0 THEN $1 ELSE $2 END");
    library.add("COALESCE(T, T...) -> T", ConditionalFunctions::coalesce);
    library.add("IFNULL(T, T) -> T", ConditionalFunctions::coalesce);
    library.add(
        "NULLIF(T, T) -> T",
        site ->
            site.argument(0)
                .once(
                    value ->
                        site.result(
                            "CASE WHEN %s THEN NULL ELSE %s END"
                                .formatted(
                                    new Comparisons(site.conversions())
                                        .compare("=", value, site.argument(1)),
                                    value.sql()))));
    library.add(
        "ERROR(STRING) -> INT64",
        site -> site.java(RAISE, false, false).as(new Typed.Untyped(false)));
  }

  private static Typed coalesce(CallSite site) {
    return site.result("coalesce(" + site.joined(", ") + ")");
  }
}

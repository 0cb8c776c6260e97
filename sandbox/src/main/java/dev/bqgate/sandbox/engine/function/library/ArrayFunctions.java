package dev.bqgate.sandbox.engine.function.library;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;
import static dev.bqgate.sandbox.fault.ApiException.notImplemented;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.bqgate.sandbox.engine.function.Arguments;
import dev.bqgate.sandbox.engine.function.Library;
import dev.bqgate.sandbox.engine.store.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions on arrays. */
final class ArrayFunctions {
  private static final int MAX_GENERATED = 1 << 20;

  private ArrayFunctions() {}

  static void declare(Library library) {
    library.sql("ARRAY_LENGTH(ARRAY<T>) -> INT64", "len($0)");
    library.sql("ARRAY_REVERSE(ARRAY<T>) -> ARRAY<T>", "list_reverse($0)");
    library.java(
        "ARRAY_CONCAT,||(ARRAY<T>, ARRAY<T>...) -> ARRAY<T>",
        a -> IntStream.range(0, a.size()).boxed().flatMap(i -> a.list(i).stream()).toList());
    library.java("ARRAY_FIRST(ARRAY<T>) -> T", a -> end(a.list(0), 0));
    library.java("ARRAY_LAST(ARRAY<T>) -> T", a -> end(a.list(0), a.list(0).size() - 1));
    library.java(
        "ARRAY_TO_STRING(ARRAY<TEXT>, TEXT, TEXT?) -> TEXT",
        a -> join(a.list(0), a.text(1), a.has(2) ? a.text(2) : null));
    library.sql("GENERATE_ARRAY(INT64, INT64) -> ARRAY<INT64>", "generate_series($0, $1)");
    library.add(
        "GENERATE_ARRAY(INT64, INT64, INT64) -> ARRAY<INT64>",
        site ->
            site.result(
                site.expand(
                    "generate_series($0, $1, CASE WHEN $2 = 0 THEN %s ELSE $2 END)"
                        .formatted(
                            site.modifiers().safe()
                                ? "NULL"
                                : "error('Sequence step cannot be 0.')"))));
    library.java(
        "GENERATE_ARRAY(FLOAT64, FLOAT64, FLOAT64?) -> ARRAY<FLOAT64>",
        a -> sequence(a, i -> a.real(0) + i * (a.has(2) ? a.real(2) : 1)));
    library.java(
        "GENERATE_ARRAY(DECIMAL, DECIMAL, DECIMAL?) -> ARRAY<DECIMAL>",
        a ->
            sequence(
                a,
                i ->
                    a.decimal(0)
                        .add(
                            BigDecimal.valueOf(i)
                                .multiply(a.has(2) ? a.decimal(2) : BigDecimal.ONE))));
    library.java(
        "GENERATE_DATE_ARRAY(DATE, DATE, INT64?, PART?) -> ARRAY<DATE>", ArrayFunctions::dates);
    library.java(
        "GENERATE_TIMESTAMP_ARRAY(TIMESTAMP, TIMESTAMP, INT64, PART) -> ARRAY<TIMESTAMP>",
        a ->
            sequence(
                a,
                i ->
                    ((Instant) a.value(0))
                        .plus(i * a.integer(2) * DateParts.micros(a.text(3)), ChronoUnit.MICROS)));
  }

  private static @Nullable Object end(List<?> array, int index) {
    if (array.isEmpty()) {
      throw invalidQuery("Cannot get the first or last element of an empty array");
    }
    return array.get(index);
  }

  static String join(List<?> parts, String separator, @Nullable String forNull) {
    return parts.stream()
        .map(
            part ->
                part instanceof byte[] bytes
                    ? new String(bytes, ISO_8859_1)
                    : part == null ? forNull : (String) part)
        .filter(Objects::nonNull)
        .collect(joining(separator));
  }

  private static List<Object> dates(Arguments a) {
    String part = a.has(3) ? a.text(3) : "DAY";
    if (DateParts.isClock(part)) {
      throw DateParts.unsupported(part);
    }
    if (((LocalDate) a.value(0)).getDayOfMonth() > 28
        && !part.equals("DAY")
        && !part.equals("WEEK")) {
      throw notImplemented("GENERATE_DATE_ARRAY by months from a day after the 28th");
    }
    return sequence(
        a,
        i ->
            DateParts.add(TimeFunctions.civil(a, 0), i * (a.has(2) ? a.integer(2) : 1), part)
                .toLocalDate());
  }

  /** The elements from the first argument up or down to the second. */
  private static List<Object> sequence(Arguments a, LongFunction<Object> element) {
    int direction = Integer.signum(Values.compare(a.type(0), element.apply(1), element.apply(0)));
    if (direction == 0) {
      throw invalidQuery("Sequence step cannot be 0.");
    }
    List<Object> elements = new ArrayList<>();
    for (Object next = element.apply(0);
        direction * Values.compare(a.type(0), next, a.value(1)) <= 0;
        next = element.apply(elements.size())) {
      elements.add(next);
      if (elements.size() > MAX_GENERATED) {
        throw invalidQuery("Cannot generate arrays with more than " + MAX_GENERATED + " elements");
      }
    }
    return elements;
  }
}

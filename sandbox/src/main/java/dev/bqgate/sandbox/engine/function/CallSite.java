package dev.bqgate.sandbox.engine.function;

import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One call of a function, as its {@link Library.Emitter} sees it. */
public record CallSite(
    String name,
    List<Typed> arguments,
    SqlType type,
    Modifiers modifiers,
    Conversions conversions) {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d)");

  /**
   * What a call holds besides its arguments. The order and the window are DuckDB clauses, or empty.
   */
  public record Modifiers(
      boolean safe,
      boolean distinct,
      Expression.NullHandling nulls,
      String order,
      @Nullable Long limit,
      String window) {
    public static Modifiers scalar(boolean safe) {
      return new Modifiers(safe, false, Expression.NullHandling.UNSPECIFIED, "", null, "");
    }
  }

  public Typed argument(int index) {
    return arguments.get(index);
  }

  public Typed result(String sql) {
    return Typed.of(sql, type);
  }

  /** Puts the arguments in place of $0, $1 and so on. */
  public String expand(String template) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            found -> Matcher.quoteReplacement(argument(Integer.parseInt(found.group(1))).sql()));
  }

  public String joined(String separator) {
    return arguments.stream().map(Typed::sql).collect(joining(separator));
  }

  public Typed java(Body body, boolean strict, boolean safe) {
    return conversions.java(body, type, arguments, strict, safe || modifiers.safe());
  }

  /** A call of a DuckDB aggregate, with this call's DISTINCT, ORDER BY and window. */
  public String aggregate(String function, String template) {
    return aggregate(function, template, "");
  }

  private String aggregate(String function, String template, String filter) {
    return function
        + "("
        + (modifiers.distinct() ? "DISTINCT " : "")
        + expand(template)
        + modifiers.order()
        + ")"
        + filter
        + modifiers.window();
  }

  /** The first argument's values in one array, after DISTINCT, ORDER BY and LIMIT. */
  public Typed collect(boolean withNulls) {
    String list =
        aggregate("list", "$0", withNulls ? "" : expand(" FILTER (WHERE $0 IS NOT NULL)"));
    String limited =
        modifiers.limit() == null
            ? list
            : "list_slice(%s, 1, %s)".formatted(list, modifiers.limit());
    return Typed.of(limited, new SqlType.Array(argument(0).type()));
  }

  /** Aggregates in Java: the body gets the collected values, and then the other arguments. */
  public Typed reduce(Body body, boolean withNulls) {
    List<Typed> collected = new ArrayList<>(arguments);
    collected.set(0, collect(withNulls));
    return conversions.java(body, type, collected, true, modifiers.safe());
  }
}

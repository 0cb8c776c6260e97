package dev.bqgate.sandbox.engine.function;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;
import static dev.bqgate.sandbox.fault.ApiException.notImplemented;
import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.syntax.tree.SortKey;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.sandbox.engine.store.Encoding;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Comparing, grouping and sorting by BigQuery's rules, where NaN equals nothing and sorts first.
 */
public final class Comparisons {
  private static final Map<String, Body> OF_REALS =
      Map.of(
          "=",
          a -> a.real(0) == a.real(1),
          "!=",
          a -> a.real(0) != a.real(1),
          "<",
          a -> a.real(0) < a.real(1),
          "<=",
          a -> a.real(0) <= a.real(1),
          ">",
          a -> a.real(0) > a.real(1),
          ">=",
          a -> a.real(0) >= a.real(1));

  private final Conversions conversions;

  public Comparisons(Conversions conversions) {
    this.conversions = conversions;
  }

  /** The SQL of one of the six comparisons, or of IS [NOT] DISTINCT FROM. */
  public String compare(String operator, Typed left, Typed right) {
    SqlType type =
        Conversions.supertype(List.of(left, right))
            .orElseThrow(
                () ->
                    invalidQuery(
                        "No matching signature for operator %s for argument types: %s, %s"
                            .formatted(operator, left.type(), right.type())));
    Typed a = conversions.coerce(left, type);
    Typed b = conversions.coerce(right, type);
    boolean equality = operator.equals("=") || operator.equals("!=");
    if (equality && type instanceof SqlType.Struct struct) {
      String all =
          IntStream.range(0, struct.fields().size())
              .mapToObj(i -> compare("=", a.field(i), b.field(i)))
              .collect(joining(" AND ", "(", ")"));
      return operator.equals("=") ? all : "(NOT " + all + ")";
    }
    if (operator.startsWith("IS ") ? !isGroupable(type) : !type.kind().isOrderable()) {
      throw invalidQuery("Operator " + operator + " is not defined for arguments of type " + type);
    }
    Body ofReals = OF_REALS.get(operator);
    if (type.kind() == TypeKind.FLOAT64 && ofReals != null) {
      return conversions.java(ofReals, SqlType.BOOL, a, b).sql();
    }
    return "(" + key(a) + " " + operator + " " + key(b) + ")";
  }

  private static String key(Typed value) {
    return value.kind() == TypeKind.INTERVAL
        ? "left(" + value.sql() + ", " + Encoding.INTERVAL_KEY_WIDTH + ")"
        : value.sql();
  }

  /** Whether DuckDB's own equality on the type's encoding is BigQuery's. */
  public static boolean isPlain(SqlType type) {
    return type.kind().isOrderable()
        && type.kind() != TypeKind.FLOAT64
        && type.kind() != TypeKind.INTERVAL;
  }

  private static boolean isGroupable(SqlType type) {
    return !holds(type, TypeKind.JSON) && !holds(type, TypeKind.GEOGRAPHY);
  }

  private static boolean holds(SqlType type, TypeKind kind) {
    if (type instanceof SqlType.Struct struct) {
      return struct.fields().stream().anyMatch(field -> holds(field.type(), kind));
    }
    return type instanceof SqlType.Array array ? holds(array.element(), kind) : type.kind() == kind;
  }

  public static void requireGroupable(SqlType type, String clause) {
    if (!isGroupable(type)) {
      throw invalidQuery("Expressions of type " + type + " cannot be used in " + clause);
    }
    if (holds(type, TypeKind.INTERVAL)) {
      throw notImplemented("INTERVAL values in " + clause);
    }
  }

  /** One key of a DuckDB ORDER BY. {@code single} gives up NaN's place to stay one expression. */
  public static String sortKey(Typed value, SortKey key, boolean single) {
    if (!value.kind().isOrderable()) {
      throw invalidQuery(key, "ORDER BY does not support expressions of type " + value.type());
    }
    boolean nullsFirst =
        key.nulls() == SortKey.Nulls.UNSPECIFIED
            ? !key.descending()
            : key.nulls() == SortKey.Nulls.FIRST;
    String direction =
        (key.descending() ? " DESC" : " ASC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    String notNan =
        value.kind() == TypeKind.FLOAT64 && !single
            ? "(NOT isnan(" + value.sql() + "))" + direction + ", "
            : "";
    return notNan + key(value) + direction;
  }
}

package dev.bqgate.sandbox.engine.function;

import com.google.common.base.Splitter;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parameter and result types of an overload, read from text such as {@code (ARRAY<T>, INT64?)
 * -> T}. T is the supertype of all that it stands for, ANY is any type, and PART is a keyword such
 * as DAY. A last parameter may repeat ({@code ...}), and any may be optional ({@code ?}).
 */
record Signature(List<String> parameters, int required, boolean repeats, String result) {
  /** The types that a call's arguments coerce to. */
  record Match(List<SqlType> parameters, SqlType result, long cost) {}

  static Signature parse(String parameterList, String result) {
    List<String> declared = Splitter.on(", ").omitEmptyStrings().splitToList(parameterList);
    int required =
        (int)
            declared.stream().filter(type -> !type.endsWith("?") && !type.endsWith("...")).count();
    return new Signature(
        declared.stream().map(type -> type.replaceAll("[?.]", "")).toList(),
        required,
        parameterList.endsWith("..."),
        result);
  }

  boolean takesPartAt(int index) {
    return index < parameters.size() && parameters.get(index).equals("PART");
  }

  @Nullable Match match(List<Typed> arguments) {
    if (arguments.size() < required || (arguments.size() > parameters.size() && !repeats)) {
      return null;
    }
    List<Typed> templated = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      Typed argument = arguments.get(i);
      if (parameter(i).equals("T")) {
        templated.add(argument);
      } else if (parameter(i).endsWith("<T>")) {
        templated.addAll(elements(argument));
      }
    }
    SqlType common = Conversions.supertype(templated).orElse(null);
    if (common == null || (parameters.contains("RANGE<T>") && !Casts.isTime(common))) {
      return null;
    }
    // Literals alone never choose a decimal overload.
    if (parameters.stream().anyMatch(type -> type.endsWith("NUMERIC"))
        && arguments.stream()
            .noneMatch(argument -> argument.kind().valueClass() == BigDecimal.class)) {
      return null;
    }
    List<SqlType> types = new ArrayList<>();
    long cost = 0;
    for (int i = 0; i < arguments.size(); i++) {
      types.add(parameter(i).equals("ANY") ? arguments.get(i).type() : type(parameter(i), common));
      cost += Conversions.cost(arguments.get(i), types.get(i));
    }
    return cost < Conversions.IMPOSSIBLE ? new Match(types, type(result, common), cost) : null;
  }

  private String parameter(int index) {
    return parameters.get(Math.min(index, parameters.size() - 1));
  }

  private static List<Typed> elements(Typed collection) {
    if (collection.type() instanceof SqlType.Array array) {
      return collection.form() instanceof Typed.Constructed constructed
          ? constructed.parts()
          : List.of(Typed.of("", array.element()));
    }
    return collection.type() instanceof SqlType.Range range
        ? List.of(Typed.of("", range.element()))
        : List.of();
  }

  private static SqlType type(String pattern, SqlType common) {
    if (pattern.endsWith(">")) {
      SqlType element =
          type(pattern.substring(pattern.indexOf('<') + 1, pattern.length() - 1), common);
      return pattern.startsWith("ARRAY")
          ? new SqlType.Array(element)
          : new SqlType.Range((SqlType.Scalar) element);
    }
    return switch (pattern) {
      case "T" -> common;
      case "PART" -> SqlType.STRING;
      default -> SqlType.Scalar.of(TypeKind.valueOf(pattern));
    };
  }
}

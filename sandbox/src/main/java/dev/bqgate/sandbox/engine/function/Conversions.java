package dev.bqgate.sandbox.engine.function;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.sandbox.engine.store.Encoding;
import dev.bqgate.sandbox.engine.store.JavaFunctions;
import dev.bqgate.sandbox.engine.store.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Implicit coercion, explicit casts and common supertypes, on expressions. */
public final class Conversions {
  /** The cost of a coercion that GoogleSQL does not make. */
  static final int IMPOSSIBLE = 1_000_000;

  // A signature that coerces only literals beats one that coerces a column.
  private static final int OF_LITERAL = 10;
  private static final int OF_EXPRESSION = 1000;

  private static final Body CAST = a -> Casts.convert(a.type(0), a.resultType(), a.value(0));
  private static final Body ADMIT =
      a ->
          Values.admit(
              new Field(a.text(1), a.resultType(), (Boolean) a.value(2), null), a.nullable(0));

  private final JavaFunctions functions;

  public Conversions(JavaFunctions functions) {
    this.functions = functions;
  }

  /** Calls Java code that gives NULL for a NULL argument. The body must capture nothing. */
  public Typed java(Body body, SqlType result, Typed... arguments) {
    return java(body, result, List.of(arguments), true, false);
  }

  public Typed java(
      Body body, SqlType result, List<Typed> arguments, boolean strict, boolean safe) {
    List<SqlType> types = arguments.stream().map(Typed::type).toList();
    return new JavaCall(body, types, result, strict, safe, false).on(functions, arguments);
  }

  public static boolean coerces(Typed value, SqlType to) {
    return cost(value, to) < IMPOSSIBLE;
  }

  static int cost(Typed value, SqlType to) {
    Typed.Form form = value.form();
    if (form instanceof Typed.Untyped || form instanceof Typed.Undeclared) {
      return to.kind() == TypeKind.INT64 ? 0 : 1;
    }
    if (Casts.equivalent(value.type(), to)) {
      return 0;
    }
    if (value.kind() == to.kind()
        && (form instanceof Typed.Constructed || to.kind() == TypeKind.STRUCT)) {
      List<Typed> parts = parts(value);
      if (to instanceof SqlType.Struct struct && struct.fields().size() != parts.size()) {
        return IMPOSSIBLE;
      }
      return IntStream.range(0, parts.size())
          .map(i -> cost(parts.get(i), Values.partType(to, i)))
          .max()
          .orElse(1);
    }
    int distance = distance(value.kind(), to.kind());
    if (form instanceof Typed.Literal literal) {
      boolean fromText = value.kind() == TypeKind.STRING && Casts.isTime(to);
      boolean exact =
          literal.text() != null
              && (to.kind() == TypeKind.NUMERIC || to.kind() == TypeKind.BIGNUMERIC);
      return OF_LITERAL + (fromText ? 1 : exact ? distance(TypeKind.INT64, to.kind()) : distance);
    }
    return OF_EXPRESSION + distance;
  }

  private static int distance(TypeKind from, TypeKind to) {
    List<TypeKind> nearestFirst =
        switch (from) {
          case INT64 -> List.of(TypeKind.FLOAT64, TypeKind.NUMERIC, TypeKind.BIGNUMERIC);
          case NUMERIC -> List.of(TypeKind.BIGNUMERIC, TypeKind.FLOAT64);
          case BIGNUMERIC -> List.of(TypeKind.FLOAT64);
          case DATE -> List.of(TypeKind.DATETIME);
          default -> List.of();
        };
    return nearestFirst.contains(to) ? nearestFirst.indexOf(to) + 1 : IMPOSSIBLE;
  }

  private static List<Typed> parts(Typed value) {
    if (value.form() instanceof Typed.Constructed constructed) {
      return constructed.parts();
    }
    return IntStream.range(0, ((SqlType.Struct) value.type()).fields().size())
        .mapToObj(value::field)
        .toList();
  }

  /** The type that all the values coerce to most cheaply. */
  public static Optional<SqlType> supertype(List<Typed> values) {
    List<Typed> typed =
        values.stream()
            .filter(
                value ->
                    !(value.form() instanceof Typed.Untyped
                        || value.form() instanceof Typed.Undeclared))
            .toList();
    if (typed.isEmpty()) {
      return Optional.of(SqlType.INT64);
    }
    Set<SqlType> candidates = new LinkedHashSet<>();
    if (typed.get(0).type() instanceof SqlType.Struct first
        && typed.stream()
            .allMatch(
                value ->
                    value.type() instanceof SqlType.Struct other
                        && other.fields().size() == first.fields().size())) {
      List<List<Typed>> rows = typed.stream().map(Conversions::parts).toList();
      List<Field> fields = new ArrayList<>();
      for (Field field : first.fields()) {
        int index = fields.size();
        fields.add(
            Field.of(
                field.name(),
                supertype(Lists.transform(rows, row -> row.get(index))).orElse(field.type())));
      }
      candidates.add(new SqlType.Struct(fields));
    }
    typed.forEach(value -> candidates.add(value.type()));
    return candidates.stream()
        .filter(type -> typed.stream().allMatch(value -> coerces(value, type)))
        .min(
            Comparator.comparingLong(
                type -> typed.stream().mapToLong(value -> cost(value, type)).sum()));
  }

  /** Coerces the values to their supertype; {@code what} names them if they have none. */
  public List<Typed> unify(List<Typed> values, String what) {
    SqlType type =
        supertype(values)
            .orElseThrow(
                () ->
                    invalidQuery(
                        "No common supertype for %s: %s".formatted(what, typeList(values))));
    return values.stream().map(value -> coerce(value, type)).toList();
  }

  public static String typeList(List<Typed> values) {
    return values.stream().map(value -> value.type().toString()).collect(joining(", "));
  }

  /** Converts a value to a type that it {@link #coerces} to. */
  public Typed coerce(Typed value, SqlType to) {
    return convert(value, to.unsized(), false);
  }

  public Typed cast(Typed value, SqlType to, boolean safe) {
    if (!canCast(value, to)) {
      throw invalidQuery("Invalid cast from " + value.type() + " to " + to);
    }
    Typed cast = convert(value, to.unsized(), safe);
    return to.equals(to.unsized()) ? cast : java(CAST, to, List.of(cast), true, safe);
  }

  private static boolean canCast(Typed value, SqlType to) {
    return coerces(value, to)
        || Casts.isAllowed(value.type(), to)
        || (value.form() instanceof Typed.Constructed array
            && to instanceof SqlType.Array target
            && value.kind() == TypeKind.ARRAY
            && array.parts().stream()
                .allMatch(part -> part.isConstant() && canCast(part, target.element())));
  }

  private Typed convert(Typed value, SqlType to, boolean safe) {
    Typed.Form form = value.form();
    if (form instanceof Typed.Undeclared parameter) {
      parameter.inferred().accept(to);
      return Typed.of(Encoding.literal(to, null), to);
    }
    if (form instanceof Typed.Untyped untyped) {
      return untyped.isNull()
          ? Typed.constant(to, null)
          : Typed.of(
              "CASE WHEN %s IS NULL THEN %s END".formatted(value.sql(), Encoding.literal(to, null)),
              to);
    }
    if (form instanceof Typed.Constructed constructed && !safe) {
      List<Typed> parts = constructed.parts();
      return Typed.assemble(
          to,
          IntStream.range(0, parts.size())
              .mapToObj(i -> convert(parts.get(i), Values.partType(to, i), false))
              .toList());
    }
    if (Casts.equivalent(value.type(), to)) {
      return new Typed(
          value.sql(),
          to,
          value.isConstant() ? new Typed.Constant(value.value()) : new Typed.Computed());
    }
    if (form instanceof Typed.Literal literal
        && literal.text() != null
        && to.kind().valueClass() == BigDecimal.class) {
      return java(CAST, to, List.of(Typed.constant(SqlType.STRING, literal.text())), true, safe);
    }
    boolean inDuckDb =
        value.kind() == TypeKind.INT64
            && EnumSet.of(TypeKind.FLOAT64, TypeKind.NUMERIC, TypeKind.STRING).contains(to.kind());
    if (inDuckDb && !value.isConstant()) {
      return Typed.of("CAST(" + value.sql() + " AS " + Encoding.typeName(to) + ")", to);
    }
    Typed converted = java(CAST, to, List.of(value), true, safe);
    if (form instanceof Typed.Literal literal && !converted.isConstant() && Casts.isTime(to)) {
      throw invalidQuery("Could not cast literal \"" + literal.value() + "\" to type " + to);
    }
    return converted;
  }

  /** A value of the field's type as it is written to a table or a result. */
  public Typed admit(Typed value, Field field) {
    if (needsCheck(field.type()) || (field.required() && value.isConstant())) {
      return java(
          ADMIT,
          field.type(),
          List.of(
              value,
              Typed.constant(SqlType.STRING, field.name()),
              Typed.constant(SqlType.BOOL, field.required())),
          false,
          false);
    }
    if (field.required()) {
      String message = Encoding.quote("Required field " + field.name() + " cannot be null");
      return Typed.of("coalesce(%s, error(%s))".formatted(value.sql(), message), value.type());
    }
    return value;
  }

  private static boolean needsCheck(SqlType type) {
    if (type instanceof SqlType.Struct struct) {
      return struct.fields().stream()
          .anyMatch(field -> field.required() || needsCheck(field.type()));
    }
    return type.kind() == TypeKind.ARRAY || !type.equals(type.unsized());
  }
}

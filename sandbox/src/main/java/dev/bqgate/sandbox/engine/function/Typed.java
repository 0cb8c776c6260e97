package dev.bqgate.sandbox.engine.function;

import com.google.common.collect.Lists;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.sandbox.engine.store.Encoding;
import dev.bqgate.sandbox.engine.store.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An expression as DuckDB SQL, with its BigQuery type. */
public record Typed(String sql, SqlType type, Form form) {
  public static final Typed NULL =
      new Typed(Encoding.literal(SqlType.INT64, null), SqlType.INT64, new Untyped(true));

  /** What is known of an expression beyond its type. It decides which types it coerces to. */
  public sealed interface Form {}

  public record Computed() implements Form {}

  /** A value known at compile time, whose type is as fixed as a column's. */
  public record Constant(@Nullable Object value) implements Form {}

  /** A plain literal or a parameter. The text lets {@code 0.1} become an exact NUMERIC. */
  public record Literal(@Nullable Object value, @Nullable String text) implements Form {}

  /** NULL or a call of ERROR, which take any type. */
  public record Untyped(boolean isNull) implements Form {}

  /** An array or struct written out without its type, whose parts coerce one by one. */
  public record Constructed(List<Typed> parts) implements Form {}

  /** A parameter whose type a dry run infers from its use. */
  public record Undeclared(Consumer<SqlType> inferred) implements Form {}

  public static Typed of(String sql, SqlType type) {
    return new Typed(sql, type, new Computed());
  }

  public static Typed constant(SqlType type, @Nullable Object value) {
    return new Typed(Encoding.literal(type, value), type.unsized(), new Constant(value));
  }

  public static Typed literal(SqlType type, @Nullable Object value) {
    return constant(type, value).as(new Literal(value, null));
  }

  /** An array or struct of parts that have the right types. */
  public static Typed assemble(SqlType type, List<Typed> parts) {
    if (parts.stream().allMatch(Typed::isConstant)) {
      List<@Nullable Object> values = new ArrayList<>();
      parts.forEach(part -> values.add(part.value()));
      return constant(type, values);
    }
    List<String> sql = Lists.transform(parts, Typed::sql);
    return of(
        type.kind() == TypeKind.ARRAY ? "[" + String.join(", ", sql) + "]" : Encoding.struct(sql),
        type);
  }

  public Typed as(Form other) {
    return new Typed(sql, type, other);
  }

  /** Whether each evaluation may give another value. */
  public boolean isRandom() {
    return !isConstant() && (sql.contains("random()") || sql.contains("uuid()"));
  }

  /** An expression that mentions this one several times, and still evaluates it once. */
  public Typed once(UnaryOperator<Typed> use) {
    if (!isRandom()) {
      return use.apply(this);
    }
    String name = "once" + sql.length();
    Typed result = use.apply(of(name, type));
    return of(
        "list_transform([%s], lambda %s: %s)[1]".formatted(sql, name, result.sql), result.type);
  }

  public TypeKind kind() {
    return type.kind();
  }

  public boolean isConstant() {
    return form instanceof Constant
        || form instanceof Literal
        || (form instanceof Untyped untyped && untyped.isNull())
        || (form instanceof Constructed constructed
            && constructed.parts().stream().allMatch(Typed::isConstant));
  }

  /** The value of an expression that is constant. */
  public @Nullable Object value() {
    if (form instanceof Constructed constructed) {
      List<@Nullable Object> values = new ArrayList<>();
      for (Typed part : constructed.parts()) {
        SqlType partType = Values.partType(type, values.size());
        Object value = part.value();
        values.add(value == null ? null : Casts.convert(part.type(), partType, value));
      }
      return values;
    }
    return form instanceof Constant constant
        ? constant.value()
        : form instanceof Literal literal ? literal.value() : null;
  }

  public Typed field(int index) {
    SqlType fieldType = Values.partType(type, index);
    if (isConstant()) {
      return constant(fieldType, value() instanceof List<?> fields ? fields.get(index) : null);
    }
    return of(Encoding.field(sql, index), fieldType);
  }
}

package dev.bqgate.sandbox.engine.function;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.bqgate.dialect.type.SqlType;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of one call of a {@link Body}. */
public final class Arguments {
  private final List<SqlType> types;
  private final SqlType resultType;
  private final @Nullable Object[] values;

  Arguments(List<SqlType> types, SqlType resultType, @Nullable Object[] values) {
    this.types = types;
    this.resultType = resultType;
    this.values = values;
  }

  public int size() {
    return types.size();
  }

  /** Whether an optional argument was given. */
  public boolean has(int index) {
    return index < types.size();
  }

  /** The first argument alone. */
  public Arguments first() {
    return new Arguments(types.subList(0, 1), resultType, values);
  }

  public SqlType type(int index) {
    return types.get(index);
  }

  public SqlType resultType() {
    return resultType;
  }

  public @Nullable Object nullable(int index) {
    return values[index];
  }

  public Object value(int index) {
    return requireNonNull(values[index]);
  }

  public long integer(int index) {
    return (Long) value(index);
  }

  public double real(int index) {
    return (Double) value(index);
  }

  public BigDecimal decimal(int index) {
    return (BigDecimal) value(index);
  }

  public List<?> list(int index) {
    return (List<?>) value(index);
  }

  /** A STRING, or BYTES with one character a byte. */
  public String text(int index) {
    return value(index) instanceof byte[] bytes
        ? new String(bytes, ISO_8859_1)
        : (String) value(index);
  }

  /** BYTES, or a STRING in UTF-8. */
  public byte[] bytes(int index) {
    return value(index) instanceof String text ? text.getBytes(UTF_8) : (byte[]) value(index);
  }
}

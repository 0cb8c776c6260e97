package dev.bqgate.sandbox.format.source;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.sandbox.fault.ApiException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows of one schema into rows of another, matching fields by name at every depth. A field
 * that the target lacks is dropped, and one that the source lacks is NULL.
 */
final class Conversion {
  private final int[] sources;
  private final List<UnaryOperator<Object>> converters = new ArrayList<>();

  /** Throws the service's error if a field's type cannot become its namesake's. */
  Conversion(List<Field> from, List<Field> to) {
    sources = to.stream().mapToInt(field -> Field.indexOf(from, field.name())).toArray();
    for (int i = 0; i < sources.length; i++) {
      Field target = to.get(i);
      converters.add(
          sources[i] < 0
              ? value -> value
              : converter(target.name(), from.get(sources[i]).type(), target.type()));
    }
  }

  List<?> apply(List<?> row) {
    @Nullable Object[] converted = new Object[sources.length];
    for (int i = 0; i < sources.length; i++) {
      Object value = sources[i] < 0 ? null : row.get(sources[i]);
      converted[i] = value == null ? null : converters.get(i).apply(value);
    }
    return Arrays.asList(converted);
  }

  private static UnaryOperator<Object> converter(String name, SqlType from, SqlType to) {
    if (from instanceof SqlType.Array source && to instanceof SqlType.Array target) {
      UnaryOperator<Object> element = converter(name, source.element(), target.element());
      return items -> ((List<?>) items).stream().map(element).toList();
    }
    if (from instanceof SqlType.Struct source && to instanceof SqlType.Struct target) {
      Conversion members = new Conversion(source.fields(), target.fields());
      return values -> members.apply((List<?>) values);
    }
    // The decimals share a Java class, and so do STRING, JSON and GEOGRAPHY.
    if (from.equals(to)
        || (from instanceof SqlType.Scalar && from.kind().valueClass() == to.kind().valueClass())) {
      return value -> value;
    }
    if (from.kind().valueClass() == BigDecimal.class && to.kind() == TypeKind.STRING) {
      return value -> ((BigDecimal) value).toPlainString();
    }
    if (from.kind() == TypeKind.TIMESTAMP && to.kind() == TypeKind.DATETIME) {
      return value -> LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC);
    }
    throw ApiException.invalid("Field " + name + " has changed type from " + to + " to " + from);
  }
}

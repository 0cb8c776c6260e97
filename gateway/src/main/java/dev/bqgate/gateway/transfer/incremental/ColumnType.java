package dev.bqgate.gateway.transfer.incremental;

import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A column as a watermark remembers it: its name in lower case, and its type without sizes. */
record ColumnType(String name, TypeKind kind, @Nullable TypeKind rangeOf) {

  static ColumnType of(Field field) {
    TypeKind rangeOf = field.type() instanceof SqlType.Range range ? range.element().kind() : null;
    return new ColumnType(field.name().toLowerCase(Locale.ROOT), field.type().kind(), rangeOf);
  }

  /** Only for a cursor's column, which is never nested. */
  Field toField() {
    return Field.of(
        name,
        rangeOf == null ? SqlType.Scalar.of(kind) : new SqlType.Range(SqlType.Scalar.of(rangeOf)));
  }

  static String list(List<ColumnType> columns) {
    return columns.stream().map(column -> column.name + " " + column.kind).collect(joining(", "));
  }
}

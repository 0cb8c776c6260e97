package dev.bqgate.driver.bigquery.query;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.dialect.type.ValueText;
import dev.bqgate.driver.backend.Parameter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Packs a batch's parameter sets into arrays of structs, each small enough for one request. */
final class BatchRows {
  static final String NAME = "bqgate_rows";

  /** BigQuery takes requests of 10 MB, of which the statement may be one. */
  private static final long REQUEST_BYTES = 8_500_000;

  /** The JSON around a value, and the most that one of fixed size needs. */
  private static final int VALUE_BYTES = 20;

  private static final int SCALAR_BYTES = 32;

  private BatchRows() {}

  /**
   * Absent if some value has no faithful place in a column.
   *
   * @param wanted the type that the statement wants of each parameter, where that is known
   */
  static Optional<List<Parameter>> pack(
      List<List<Parameter>> sets, List<@Nullable SqlType> wanted) {
    List<Field> columns = new ArrayList<>();
    for (int i = 0; i < wanted.size(); i++) {
      SqlType type = columnType(sets, i, wanted.get(i));
      if (type == null) {
        return Optional.empty();
      }
      columns.add(Field.of(PlainInsert.column(i), type));
    }
    SqlType rowType = new SqlType.Struct(columns);
    SqlType arrayType = new SqlType.Array(rowType);
    List<Parameter> chunks = new ArrayList<>();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    long bytes = 0;
    for (List<Parameter> set : sets) {
      List<@Nullable Object> row = new ArrayList<>(columns.size());
      for (int i = 0; i < columns.size(); i++) {
        try {
          row.add(coerce(set.get(i), columns.get(i).type()));
        } catch (IllegalArgumentException onlyBigQueryMayReadIt) {
          return Optional.empty();
        }
      }
      long size = jsonBytes(rowType, row);
      if (bytes + size > REQUEST_BYTES && !rows.isEmpty()) {
        chunks.add(new Parameter(NAME, arrayType, rows));
        rows = new ArrayList<>();
        bytes = 0;
      }
      rows.add(row);
      bytes += size;
    }
    chunks.add(new Parameter(NAME, arrayType, rows));
    return Optional.of(chunks);
  }

  /**
   * A parameter is coerced more freely than a column, so the column gets the type that the values
   * would have been coerced to.
   */
  private static @Nullable SqlType columnType(
      List<List<Parameter>> sets, int index, @Nullable SqlType wanted) {
    List<SqlType> given = new ArrayList<>();
    for (List<Parameter> set : sets) {
      SqlType type = set.get(index).type();
      if (type != null && set.get(index).value() != null && !given.contains(type.unsized())) {
        given.add(type.unsized());
      }
    }
    if (wanted != null && given.stream().allMatch(type -> coerces(type, wanted))) {
      return wanted;
    }
    return given.size() == 1 ? given.get(0) : null;
  }

  private static boolean coerces(SqlType from, SqlType to) {
    List<TypeKind> wider =
        switch (from.kind()) {
          case INT64 -> List.of(TypeKind.NUMERIC, TypeKind.BIGNUMERIC, TypeKind.FLOAT64);
          case NUMERIC -> List.of(TypeKind.BIGNUMERIC, TypeKind.FLOAT64);
          case BIGNUMERIC -> List.of(TypeKind.FLOAT64);
          case DATE -> List.of(TypeKind.DATETIME);
          case STRING ->
              List.of(TypeKind.DATE, TypeKind.TIME, TypeKind.DATETIME, TypeKind.TIMESTAMP);
          default -> List.of();
        };
    return from.equals(to) || wider.contains(to.kind());
  }

  private static @Nullable Object coerce(Parameter parameter, SqlType to) {
    SqlType from = parameter.type();
    Object value = parameter.value();
    return value == null || from == null || from.kind() == to.kind()
        ? value
        : ValueText.parse(to, ValueText.format(from, value));
  }

  /** No less than the value takes in a request. */
  private static long jsonBytes(SqlType type, @Nullable Object value) {
    long bytes = VALUE_BYTES;
    if (value instanceof String text) {
      for (int i = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        bytes +=
            c < ' ' || c == '\u2028' || c == '\u2029'
                ? 6
                : c > '~' ? 3 : c == '"' || c == '\\' ? 2 : 1;
      }
    } else if (value instanceof byte[] binary) {
      bytes += binary.length * 4L / 3 + 4;
    } else if (value instanceof List<?> parts) {
      List<Field> fields = type instanceof SqlType.Struct struct ? struct.fields() : List.of();
      for (int i = 0; i < parts.size(); i++) {
        bytes +=
            type instanceof SqlType.Array array
                ? jsonBytes(array.element(), parts.get(i))
                : fields.get(i).name().length() + jsonBytes(fields.get(i).type(), parts.get(i));
      }
    } else if (value instanceof BigDecimal decimal) {
      bytes += decimal.precision() + Math.abs(decimal.scale());
    } else if (value != null) {
      bytes += value instanceof RangeValue ? 4 * SCALAR_BYTES : SCALAR_BYTES;
    }
    return bytes;
  }
}

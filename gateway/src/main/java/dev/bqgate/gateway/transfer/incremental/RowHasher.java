package dev.bqgate.gateway.transfer.incremental;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.ValueText;
import dev.bqgate.driver.batch.Batch;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a row's fingerprint from its values, so that it is the same by every route and in any order
 * of columns. Fingerprints are stored: a change here needs a new watermark format.
 */
final class RowHasher {
  private final List<Field> fields;
  private final int[] indexes;

  /** Covers the given columns of rows that have the given fields. */
  RowHasher(List<Field> fields, List<ColumnType> covered) {
    this.fields = fields;
    this.indexes =
        covered.stream().mapToInt(column -> Field.indexOf(fields, column.name())).toArray();
  }

  /** Every column, in the order in which they are hashed. */
  static List<ColumnType> columnsOf(List<Field> fields) {
    return fields.stream()
        .map(ColumnType::of)
        .distinct()
        .sorted(Comparator.comparing(ColumnType::name))
        .toList();
  }

  long hash(Batch batch, int row) {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    for (int index : indexes) {
      put(hasher, fields.get(index).type(), batch.column(index).value(row));
    }
    return hasher.hash().asLong();
  }

  private static void put(Hasher hasher, SqlType type, @Nullable Object value) {
    hasher.putBoolean(value != null);
    if (value == null) {
      return;
    }
    switch (type.kind()) {
      case INT64 -> hasher.putLong((Long) value);
      // Not by its text, which differs between Java versions.
      case FLOAT64 -> hasher.putLong(Double.doubleToLongBits((Double) value));
      case TIMESTAMP -> hasher.putLong(Micros.of((Instant) value));
      case ARRAY -> {
        List<?> elements = (List<?>) value;
        hasher.putInt(elements.size());
        elements.forEach(element -> put(hasher, ((SqlType.Array) type).element(), element));
      }
      case STRUCT -> putStruct(hasher, ((SqlType.Struct) type).fields(), (List<?>) value);
      default -> {
        String text = ValueText.format(type, value);
        hasher.putInt(text.length()).putBytes(text.getBytes(UTF_8));
      }
    }
  }

  // Leaves absent values out, so that a field added to a record changes no old row's fingerprint.
  private static void putStruct(Hasher hasher, List<Field> fields, List<?> values) {
    for (int i = 0; i < fields.size(); i++) {
      Object value = values.get(i);
      if (value != null && !(value instanceof List<?> list && list.isEmpty())) {
        hasher.putInt(i);
        put(hasher, fields.get(i).type(), value);
      }
    }
    hasher.putInt(-1);
  }
}

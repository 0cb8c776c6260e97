package dev.bqgate.driver.batch;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import java.util.List;

/**
 * How the values of a column lie in its buffers. A type has one standard layout, but Storage Read
 * may send a decimal at another scale, and sends an INTERVAL in binary.
 */
record Layout(Storage storage, int scale, List<Layout> children) {
  enum Storage {
    BIT(0),
    INT32(4),
    INT64(8),
    FLOAT64(8),
    DECIMAL128(16),
    DECIMAL256(32),
    MONTH_DAY_NANO(16),
    VARIABLE(0),
    LIST(0),
    STRUCT(0);

    /** The bytes of one value, or 0 where that is not fixed. */
    final int width;

    Storage(int width) {
      this.width = width;
    }

    boolean hasOffsets() {
      return this == VARIABLE || this == LIST;
    }
  }

  static Layout of(SqlType type) {
    Storage storage =
        switch (type.kind()) {
          case BOOL -> Storage.BIT;
          case DATE -> Storage.INT32;
          case INT64, TIME, DATETIME, TIMESTAMP -> Storage.INT64;
          case FLOAT64 -> Storage.FLOAT64;
          case NUMERIC -> Storage.DECIMAL128;
          case BIGNUMERIC -> Storage.DECIMAL256;
          // Arrow's interval counts nanoseconds, which overflow on a long INTERVAL. Text does not.
          case STRING, BYTES, JSON, GEOGRAPHY, INTERVAL -> Storage.VARIABLE;
          case ARRAY -> Storage.LIST;
          case STRUCT, RANGE -> Storage.STRUCT;
        };
    boolean decimal = storage == Storage.DECIMAL128 || storage == Storage.DECIMAL256;
    List<Layout> children = partsOf(type).stream().map(part -> of(part.type())).toList();
    return new Layout(storage, decimal ? ((SqlType.Scalar) type).scale() : 0, children);
  }

  /** The child columns that a column of this type has. */
  static List<Field> partsOf(SqlType type) {
    if (type instanceof SqlType.Array array) {
      return List.of(Field.of("item", array.element()));
    }
    if (type instanceof SqlType.Range range) {
      return List.of(Field.of("start", range.element()), Field.of("end", range.element()));
    }
    return type instanceof SqlType.Struct struct ? struct.fields() : List.of();
  }
}

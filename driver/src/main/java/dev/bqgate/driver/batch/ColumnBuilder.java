package dev.bqgate.driver.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bqgate.dialect.type.Interval;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.batch.Layout.Storage;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds a column a cell at a time. {@link #append} suits every type; the other methods mirror the
 * getters of {@link Column}, and are only for their own types.
 */
public final class ColumnBuilder {
  private final SqlType type;
  private final Layout layout;
  private final List<ColumnBuilder> children;
  private final GrowingBuffer validity = new GrowingBuffer();
  private final GrowingBuffer offsets = new GrowingBuffer();
  private final GrowingBuffer values = new GrowingBuffer();
  private int length;
  private int nullCount;

  public ColumnBuilder(SqlType type) {
    this.type = type;
    this.layout = Layout.of(type);
    this.children =
        Layout.partsOf(type).stream().map(part -> new ColumnBuilder(part.type())).toList();
    start();
  }

  public SqlType type() {
    return type;
  }

  /**
   * Appends a value of the type's {@link TypeKind#valueClass()}.
   *
   * @throws ArithmeticException if a decimal would have to be rounded
   */
  public void append(@Nullable Object value) {
    if (value == null) {
      appendNull();
      return;
    }
    switch (type.kind()) {
      case INT64 -> appendLong((Long) value);
      case FLOAT64 -> appendDouble((Double) value);
      case BOOL -> appendBoolean((Boolean) value);
      case NUMERIC, BIGNUMERIC -> appendDecimal((BigDecimal) value);
      case STRING, JSON, GEOGRAPHY -> appendString((String) value);
      case INTERVAL -> appendString(((Interval) value).toString());
      case BYTES -> appendBytes((byte[]) value, 0, ((byte[]) value).length);
      case DATE -> appendDays(Math.toIntExact(((LocalDate) value).toEpochDay()));
      case TIME -> appendLong(Micros.of((LocalTime) value));
      case DATETIME -> appendLong(Micros.of((LocalDateTime) value));
      case TIMESTAMP -> appendLong(Micros.of((Instant) value));
      case RANGE ->
          appendParts(Arrays.asList(((RangeValue) value).start(), ((RangeValue) value).end()));
      case STRUCT -> appendParts((List<?>) value);
      case ARRAY -> {
        ((List<?>) value).forEach(child(0)::append);
        endNested();
      }
    }
  }

  /** Appends a cell of another column of the same kind. */
  public void appendFrom(Column column, int row) {
    if (column.isNull(row)) {
      appendNull();
    } else if (layout.storage() == Storage.INT64) {
      appendLong(column.getLong(row));
    } else if (layout.storage() == Storage.VARIABLE
        && column.layout.storage() == Storage.VARIABLE) {
      int start = column.start(row);
      appendBytes(column.values.array, column.values.offset + start, column.end(row) - start);
    } else {
      append(column.value(row));
    }
  }

  public void appendNull() {
    switch (layout.storage()) {
      case BIT -> values.putBit(length, false);
      case VARIABLE -> offsets.putInt(values.length());
      case LIST -> offsets.putInt(child(0).length);
      case STRUCT -> children.forEach(ColumnBuilder::appendNull);
      default -> values.putZeros(layout.storage().width);
    }
    validity.putBit(length++, false);
    nullCount++;
  }

  public void appendLong(long value) {
    values.putLong(value);
    endValue();
  }

  public void appendDays(int epochDay) {
    values.putInt(epochDay);
    endValue();
  }

  public void appendDouble(double value) {
    appendLong(Double.doubleToRawLongBits(value));
  }

  public void appendBoolean(boolean value) {
    values.putBit(length, value);
    endValue();
  }

  public void appendDecimal(BigDecimal value) {
    Decimals.write(values, value, layout.storage().width / 8, layout.scale());
    endValue();
  }

  /** Appends {@code unscaled / 10^scale}. */
  public void appendDecimal(long unscaled, int scale) {
    Decimals.write(values, unscaled, scale, layout.storage().width / 8, layout.scale());
    endValue();
  }

  public void appendString(String value) {
    byte[] utf8 = value.getBytes(UTF_8);
    appendBytes(utf8, 0, utf8.length);
  }

  public void appendString(char[] chars, int offset, int count) {
    values.putUtf8(chars, offset, count);
    offsets.putInt(values.length());
    endValue();
  }

  public void appendBytes(byte[] bytes, int offset, int count) {
    values.put(bytes, offset, count);
    offsets.putInt(values.length());
    endValue();
  }

  /** Takes an ARRAY's elements (child 0), a STRUCT's field or a RANGE's bound. */
  public ColumnBuilder child(int index) {
    return children.get(index);
  }

  /** Ends an ARRAY, STRUCT or RANGE whose parts were appended to the children. */
  public void endNested() {
    if (layout.storage() == Storage.LIST) {
      offsets.putInt(child(0).length);
    }
    endValue();
  }

  /** Hands over the cells appended so far, and starts again. */
  public Column build() {
    List<Column> parts = children.stream().map(ColumnBuilder::build).toList();
    Slice bits = validity.take();
    Column column =
        new Column(
            type,
            layout,
            length,
            nullCount,
            nullCount == 0 ? Slice.EMPTY : bits,
            offsets.take(),
            values.take(),
            parts);
    start();
    return column;
  }

  int length() {
    return length;
  }

  long byteSize() {
    long size = (long) validity.length() + offsets.length() + values.length();
    for (ColumnBuilder child : children) {
      size += child.byteSize();
    }
    return size;
  }

  private void start() {
    length = 0;
    nullCount = 0;
    if (layout.storage().hasOffsets()) {
      offsets.putInt(0);
    }
  }

  private void appendParts(List<?> parts) {
    for (int i = 0; i < children.size(); i++) {
      child(i).append(parts.get(i));
    }
    endNested();
  }

  private void endValue() {
    validity.putBit(length++, true);
  }
}

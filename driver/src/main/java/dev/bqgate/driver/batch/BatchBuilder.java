package dev.bqgate.driver.batch;

import dev.bqgate.dialect.type.Field;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds batches from rows. It can be used again after {@link #build}. */
public final class BatchBuilder {
  private static final int FULL_BYTES = 1 << 20;

  private final ColumnBuilder[] columns;

  public BatchBuilder(List<Field> fields) {
    columns =
        fields.stream().map(field -> new ColumnBuilder(field.type())).toArray(ColumnBuilder[]::new);
  }

  /** A row is complete once every column has had one cell appended. */
  public ColumnBuilder column(int index) {
    return columns[index];
  }

  public void addRow(List<? extends @Nullable Object> values) {
    if (values.size() != columns.length) {
      throw new IllegalArgumentException(
          values.size() + " values for " + columns.length + " columns");
    }
    for (int i = 0; i < columns.length; i++) {
      columns[i].append(values.get(i));
    }
  }

  public int rowCount() {
    return columns.length == 0 ? 0 : columns[0].length();
  }

  public long byteSize() {
    long size = 0;
    for (ColumnBuilder column : columns) {
      size += column.byteSize();
    }
    return size;
  }

  /** Whether the batch has reached the size at which to send it on. */
  public boolean isFull() {
    return byteSize() >= FULL_BYTES;
  }

  public Batch build() {
    return new Batch(rowCount(), Arrays.stream(columns).map(ColumnBuilder::build).toList());
  }
}

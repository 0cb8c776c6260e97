package dev.bqgate.gateway.transfer.importing;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.driver.batch.Column;
import dev.bqgate.driver.batch.ColumnBuilder;
import dev.bqgate.gateway.transfer.incremental.Columns;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows as the target gets them: the chosen columns in order, then the time of the run. */
final class TargetRows implements BatchStream {
  private final BatchStream source;
  private final List<Field> fields = new ArrayList<>();
  private final int[] indexes;
  private final boolean addsTime;
  private final long runMicros;
  private @Nullable Batch peeked;

  /** No columns stands for all of them. */
  TargetRows(BatchStream source, List<String> columns, Optional<String> timeColumn, Instant runTime)
      throws SQLException {
    this.source = source;
    for (String name : columns) {
      fields.add(Columns.named(source.fields(), name, "columns"));
    }
    if (columns.isEmpty()) {
      fields.addAll(source.fields());
    }
    this.indexes = fields.stream().mapToInt(source.fields()::indexOf).toArray();
    this.addsTime = timeColumn.isPresent();
    this.runMicros = Micros.of(runTime);
    if (timeColumn.isPresent()) {
      if (Field.indexOf(fields, timeColumn.get()) >= 0) {
        throw SqlState.INVALID_ARGUMENT.error(
            "The source already has a column %s. Give add_time another name."
                .formatted(timeColumn.get()));
      }
      fields.add(Field.of(timeColumn.get(), SqlType.TIMESTAMP));
    }
  }

  /** Waits for the first row, or for the end. */
  boolean isEmpty() throws SQLException {
    do {
      peeked = next();
    } while (peeked != null && peeked.rowCount() == 0);
    return peeked == null;
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public @Nullable Batch next() throws SQLException {
    if (peeked != null) {
      Batch first = peeked;
      peeked = null;
      return first;
    }
    Batch batch = source.next();
    if (batch == null) {
      return null;
    }
    List<Column> columns = new ArrayList<>();
    for (int index : indexes) {
      columns.add(batch.column(index));
    }
    if (addsTime) {
      ColumnBuilder times = new ColumnBuilder(SqlType.TIMESTAMP);
      for (int row = 0; row < batch.rowCount(); row++) {
        times.appendLong(runMicros);
      }
      columns.add(times.build());
    }
    return new Batch(batch.rowCount(), columns);
  }

  @Override
  public void close() {
    source.close();
  }
}

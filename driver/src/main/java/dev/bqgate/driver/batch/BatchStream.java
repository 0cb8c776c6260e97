package dev.bqgate.driver.batch;

import dev.bqgate.dialect.type.Field;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one result, read once and by one thread. Any thread may close it. */
public interface BatchStream extends AutoCloseable {
  List<Field> fields();

  /**
   * The next batch, which may be empty, or null once every row has been given. Batches are
   * immutable and stay valid.
   */
  @Nullable Batch next() throws SQLException;

  /** Stops whatever still produces rows. */
  @Override
  void close();

  /** A stream of rows that are already in memory, each with one value a field. */
  static BatchStream ofRows(
      List<Field> fields, List<? extends List<? extends @Nullable Object>> rows) {
    BatchBuilder builder = new BatchBuilder(fields);
    rows.forEach(builder::addRow);
    return of(fields, List.of(builder.build()));
  }

  static BatchStream of(List<Field> fields, List<Batch> batches) {
    Iterator<Batch> remaining = batches.iterator();
    return new BatchStream() {
      @Override
      public List<Field> fields() {
        return fields;
      }

      @Override
      public @Nullable Batch next() {
        return remaining.hasNext() ? remaining.next() : null;
      }

      @Override
      public void close() {}
    };
  }
}

package dev.bqgate.gateway.transfer.staging;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.driver.batch.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Rows on their way to an encoder: read one batch ahead on another thread, counted, and checked for
 * the NULLs that a table cannot store.
 */
final class StorableRows implements BatchStream {
  private static final Batch END = new Batch(0, List.of());

  private final BatchStream source;
  private final Cancellation cancellation;
  private CompletableFuture<Batch> ahead;
  private long count;

  StorableRows(BatchStream source, Cancellation cancellation) {
    this.source = source;
    this.cancellation = cancellation;
    ahead = Background.start(this::read);
  }

  @Override
  public List<Field> fields() {
    return source.fields();
  }

  @Override
  public @Nullable Batch next() throws SQLException {
    cancellation.check();
    Batch batch = Background.await(ahead, cancellation);
    if (batch.columns().isEmpty()) {
      return null;
    }
    ahead = Background.start(this::read);
    for (int i = 0; i < fields().size(); i++) {
      Field field = fields().get(i);
      if (field.required() || !(field.type() instanceof SqlType.Scalar)) {
        for (int row = 0; row < batch.rowCount(); row++) {
          check(field, field.name(), batch.column(i), row);
        }
      }
    }
    count += batch.rowCount();
    return batch;
  }

  long count() {
    return count;
  }

  private Batch read() throws SQLException {
    Batch batch = source.next();
    return batch == null ? END : batch;
  }

  private static void check(Field field, String column, Column cells, int row) throws SQLException {
    if (cells.isNull(row)) {
      if (field.required() && field.type().kind() != TypeKind.ARRAY) {
        throw SqlState.CONSTRAINT_VIOLATION.error(
            "Column %s: BigQuery cannot store a NULL in %s."
                .formatted(
                    column, field.name().isEmpty() ? "an array" : "the required " + field.name()));
      }
    } else if (field.type() instanceof SqlType.Array array) {
      Field element = new Field("", array.element(), true, null);
      for (int i = cells.start(row); i < cells.end(row); i++) {
        check(element, column, cells.child(0), i);
      }
    } else if (field.type() instanceof SqlType.Struct struct) {
      for (int i = 0; i < struct.fields().size(); i++) {
        check(struct.fields().get(i), column, cells.child(i), row);
      }
    }
  }

  /** Waits for the read under way, since a source is for one thread at a time. */
  @Override
  public void close() {
    ahead.exceptionally(failure -> END).join();
    source.close();
  }
}

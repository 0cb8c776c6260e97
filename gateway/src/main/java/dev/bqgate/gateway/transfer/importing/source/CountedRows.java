package dev.bqgate.gateway.transfer.importing.source;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.gateway.state.Run;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows on their way out of BigQuery: counted on the run, and stopped when it is cancelled. */
final class CountedRows implements BatchStream {
  private final BatchStream rows;
  private final Run run;
  private final Cancellation cancellation;
  private final Cancellation.Registration listening;

  CountedRows(BatchStream rows, Run run, Cancellation cancellation) {
    this.rows = rows;
    this.run = run;
    this.cancellation = cancellation;
    this.listening = cancellation.onCancel(rows::close);
    run.setProgress("reading");
  }

  @Override
  public List<Field> fields() {
    return rows.fields();
  }

  @Override
  public @Nullable Batch next() throws SQLException {
    Batch batch = rows.next();
    // A stream that was closed by cancelling must not look as if it had ended.
    cancellation.check();
    if (batch != null) {
      run.addRowsRead(batch.rowCount());
      run.addBytesRead(batch.byteSize());
    }
    return batch;
  }

  @Override
  public void close() {
    listening.close();
    rows.close();
  }
}

package dev.bqgate.driver.bigquery.read;

import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.batch.Batch;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Counts a result's rows against the total that BigQuery announced, and the caller's limit. */
final class RowCount {
  private final @Nullable Long total;
  private final long limit;
  private long seen;

  /**
   * @param total null if it is unknown
   */
  RowCount(@Nullable Long total, long limit) {
    this.total = total;
    this.limit = limit;
  }

  /** The part of the batch that is within the limit. */
  Batch admit(Batch batch) throws SQLException {
    Batch admitted = batch.head(limit - seen);
    seen += admitted.rowCount();
    if (total != null && seen > total) {
      throw mismatch();
    }
    return admitted;
  }

  boolean reachedLimit() {
    return seen >= limit;
  }

  void checkEnd() throws SQLException {
    if (total != null && seen < Math.min(total, limit)) {
      throw mismatch();
    }
  }

  private SQLException mismatch() {
    return SqlState.IO_ERROR.error(
        "BigQuery sent %d rows of a result that has %d. Run the query again."
            .formatted(seen, total));
  }
}

package dev.bqgate.driver.backend;

import org.jspecify.annotations.Nullable;

/**
 * What BigQuery reported of a statement. Null stands for what it did not report.
 *
 * @param jobId null if BigQuery ran the query without a job; then there is a query id
 */
public record Statistics(
    @Nullable String jobId,
    @Nullable String queryId,
    @Nullable String location,
    @Nullable String statementType,
    @Nullable Long totalRows,
    @Nullable Long bytesProcessed,
    @Nullable Long bytesBilled,
    boolean cacheHit) {

  /** For a statement that BigQuery did not run. */
  public static final Statistics NONE =
      new Statistics(null, null, null, null, null, null, null, false);
}

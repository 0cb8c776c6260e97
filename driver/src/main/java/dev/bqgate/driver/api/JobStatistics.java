package dev.bqgate.driver.api;

import dev.bqgate.driver.backend.Statistics;

/** Tells what BigQuery reported of a job. Unwrap it from a statement or from a result set. */
public interface JobStatistics {
  /** The job id, bytes billed and cache hit of the current or most recent result. */
  Statistics statistics();
}

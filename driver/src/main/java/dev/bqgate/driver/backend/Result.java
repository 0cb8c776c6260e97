package dev.bqgate.driver.backend;

import dev.bqgate.driver.batch.BatchStream;

/** The outcome of one statement. */
public sealed interface Result {
  Statistics statistics();

  record Rows(BatchStream batches, Statistics statistics) implements Result {}

  /** The rows that a statement changed; 0 for DDL. */
  record Count(long rows, Statistics statistics) implements Result {}
}

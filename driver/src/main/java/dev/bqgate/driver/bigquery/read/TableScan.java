package dev.bqgate.driver.bigquery.read;

import dev.bqgate.driver.batch.BatchStream;

/** A table's rows in no particular order, and BigQuery's estimate of the bytes that they scan. */
public record TableScan(BatchStream rows, long estimatedBytes) {}

/** Writes a BigQuery table or a query's result to files in Cloud Storage. */
@NullMarked
package dev.bqgate.gateway.transfer.extracting;

import org.jspecify.annotations.NullMarked;

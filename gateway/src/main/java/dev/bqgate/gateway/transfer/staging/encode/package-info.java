/** Writes batches in the forms that BigQuery takes in: Avro, JSON Lines and protocol buffers. */
@NullMarked
package dev.bqgate.gateway.transfer.staging.encode;

import org.jspecify.annotations.NullMarked;

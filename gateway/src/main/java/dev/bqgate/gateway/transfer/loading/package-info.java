/** Loads files and streams into BigQuery, whole or in batches. */
@NullMarked
package dev.bqgate.gateway.transfer.loading;

import org.jspecify.annotations.NullMarked;

/** Exports from an attached database into BigQuery, in every write mode. */
@NullMarked
package dev.bqgate.gateway.transfer.exporting;

import org.jspecify.annotations.NullMarked;

/** Imports BigQuery tables and queries into attached databases. */
@NullMarked
package dev.bqgate.gateway.transfer.importing;

import org.jspecify.annotations.NullMarked;

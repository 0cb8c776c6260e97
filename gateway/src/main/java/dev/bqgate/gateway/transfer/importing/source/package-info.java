/** Reads what an import asks for out of BigQuery, by the cheapest route that is open. */
@NullMarked
package dev.bqgate.gateway.transfer.importing.source;

import org.jspecify.annotations.NullMarked;

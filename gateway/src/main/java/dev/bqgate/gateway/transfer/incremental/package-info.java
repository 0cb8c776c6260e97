/** Decides which rows of a source are new since the last run, for imports and exports alike. */
@NullMarked
package dev.bqgate.gateway.transfer.incremental;

import org.jspecify.annotations.NullMarked;

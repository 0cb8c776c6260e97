/** Writes batches into a table of an attached database, exactly and in one transaction. */
@NullMarked
package dev.bqgate.gateway.transfer.importing.table;

import org.jspecify.annotations.NullMarked;

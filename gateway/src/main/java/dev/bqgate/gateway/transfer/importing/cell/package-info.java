/** Checks each value against its target column, and sends rows by COPY or by batched INSERT. */
@NullMarked
package dev.bqgate.gateway.transfer.importing.cell;

import org.jspecify.annotations.NullMarked;

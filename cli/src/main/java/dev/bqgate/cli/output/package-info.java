/** Writes a result as a table, CSV, JSON Lines or Arrow, a batch at a time. */
@NullMarked
package dev.bqgate.cli.output;

import org.jspecify.annotations.NullMarked;

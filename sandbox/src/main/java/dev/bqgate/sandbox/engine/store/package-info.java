/** Rows in DuckDB: how each type is encoded, and the immutable segments that hold table data. */
@NullMarked
package dev.bqgate.sandbox.engine.store;

import org.jspecify.annotations.NullMarked;

/** The sandbox's BigQuery behind its protocols: datasets, tables and GoogleSQL, run on DuckDB. */
@NullMarked
package dev.bqgate.sandbox.engine;

import org.jspecify.annotations.NullMarked;

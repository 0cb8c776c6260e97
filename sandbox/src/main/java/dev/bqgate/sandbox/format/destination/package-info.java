/** Writes the files of an extract: CSV, JSON, Avro and Parquet. */
@NullMarked
package dev.bqgate.sandbox.format.destination;

import org.jspecify.annotations.NullMarked;

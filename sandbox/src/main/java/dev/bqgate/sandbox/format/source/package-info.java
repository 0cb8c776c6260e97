/** Reads the files of a load job or an external table: CSV, JSON, Avro and Parquet. */
@NullMarked
package dev.bqgate.sandbox.format.source;

import org.jspecify.annotations.NullMarked;

/** Rows in and out of files and messages: CSV, JSON, Avro and Parquet. */
@NullMarked
package dev.bqgate.sandbox.format;

import org.jspecify.annotations.NullMarked;

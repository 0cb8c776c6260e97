/** Reads any JDBC result as batches of BigQuery values, exactly or not at all. */
@NullMarked
package dev.bqgate.gateway.jdbcsource;

import org.jspecify.annotations.NullMarked;

/** Runs statements: parameters, scripts, sessions, transactions and batches. */
@NullMarked
package dev.bqgate.driver.bigquery.query;

import org.jspecify.annotations.NullMarked;

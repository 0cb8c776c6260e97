/** Reads rows into batches, from JSON pages or Storage Read streams. */
@NullMarked
package dev.bqgate.driver.bigquery.read;

import org.jspecify.annotations.NullMarked;

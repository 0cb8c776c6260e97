/** Translates legacy SQL against the schemas that BigQuery holds. */
@NullMarked
package dev.bqgate.driver.bigquery.legacy;

import org.jspecify.annotations.NullMarked;

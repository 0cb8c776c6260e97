/** BigQuery's jobs and schemas, as its REST API has them. */
@NullMarked
package dev.bqgate.driver.bigquery.job;

import org.jspecify.annotations.NullMarked;

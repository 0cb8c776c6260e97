/** The backend that talks to BigQuery, and the client that its sessions share. */
@NullMarked
package dev.bqgate.driver.bigquery;

import org.jspecify.annotations.NullMarked;

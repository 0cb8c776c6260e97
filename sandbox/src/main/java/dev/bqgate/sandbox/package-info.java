/** A local BigQuery, Cloud Storage and Pub/Sub on the real wire protocols. */
@NullMarked
package dev.bqgate.sandbox;

import org.jspecify.annotations.NullMarked;

/** The one way that rows reach BigQuery: stage them, journal the job, commit, clean up. */
@NullMarked
package dev.bqgate.gateway.transfer.staging;

import org.jspecify.annotations.NullMarked;

/** What JDBC needs from whatever runs its statements: BigQuery, a remote gateway or a session. */
@NullMarked
package dev.bqgate.driver.backend;

import org.jspecify.annotations.NullMarked;

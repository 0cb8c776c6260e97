/** Turns connection settings into credentials. */
@NullMarked
package dev.bqgate.driver.bigquery.auth;

import org.jspecify.annotations.NullMarked;

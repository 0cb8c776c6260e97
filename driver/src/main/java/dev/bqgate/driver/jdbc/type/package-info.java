/** The one mapping from BigQuery's types and values to JDBC's. */
@NullMarked
package dev.bqgate.driver.jdbc.type;

import org.jspecify.annotations.NullMarked;

/** The JDBC connection, written once for every backend. */
@NullMarked
package dev.bqgate.driver.jdbc;

import org.jspecify.annotations.NullMarked;

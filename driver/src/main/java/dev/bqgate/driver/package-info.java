/** The JDBC driver's entry points: the driver class and its data source. */
@NullMarked
package dev.bqgate.driver;

import org.jspecify.annotations.NullMarked;

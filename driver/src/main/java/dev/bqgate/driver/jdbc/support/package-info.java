/** What every JDBC object shares: unwrapping, warnings, and the errors for a wrong call. */
@NullMarked
package dev.bqgate.driver.jdbc.support;

import org.jspecify.annotations.NullMarked;

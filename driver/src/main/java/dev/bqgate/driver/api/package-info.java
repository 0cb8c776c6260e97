/** What the driver offers beyond JDBC. The interfaces are reached through {@code unwrap}. */
@NullMarked
package dev.bqgate.driver.api;

import org.jspecify.annotations.NullMarked;

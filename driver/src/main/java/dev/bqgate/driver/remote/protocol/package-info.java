/**
 * The protocol between this driver and a gateway: JSON calls, and replies that may end in Arrow
 * batches.
 */
@NullMarked
package dev.bqgate.driver.remote.protocol;

import org.jspecify.annotations.NullMarked;

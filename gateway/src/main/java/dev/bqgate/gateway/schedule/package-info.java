/**
 * Runs stored statements at their times or on events, once among all gateways that share a state.
 */
@NullMarked
package dev.bqgate.gateway.schedule;

import org.jspecify.annotations.NullMarked;

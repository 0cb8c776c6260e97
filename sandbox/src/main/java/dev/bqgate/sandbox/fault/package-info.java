/** What a test sees and bends: the request log, injected faults and the service's limits. */
@NullMarked
package dev.bqgate.sandbox.fault;

import org.jspecify.annotations.NullMarked;

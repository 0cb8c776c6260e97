/** The endpoint for bqgate's own driver, which passes Arrow batches on as they are. */
@NullMarked
package dev.bqgate.gateway.server.wire;

import org.jspecify.annotations.NullMarked;

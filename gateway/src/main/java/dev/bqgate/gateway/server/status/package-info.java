/** What an operator looks at: health, Prometheus metrics and the status page. */
@NullMarked
package dev.bqgate.gateway.server.status;

import org.jspecify.annotations.NullMarked;

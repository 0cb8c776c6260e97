/** The HTTP server that puts a gateway on a port. */
@NullMarked
package dev.bqgate.gateway.server;

import org.jspecify.annotations.NullMarked;

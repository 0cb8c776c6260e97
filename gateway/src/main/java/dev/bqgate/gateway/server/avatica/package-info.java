/** The endpoint for stock Avatica clients, in protobuf and JSON. */
@NullMarked
package dev.bqgate.gateway.server.avatica;

import org.jspecify.annotations.NullMarked;

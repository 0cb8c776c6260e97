/** A client's connection to the gateway: it checks, routes and keeps track of each statement. */
@NullMarked
package dev.bqgate.gateway.session;

import org.jspecify.annotations.NullMarked;

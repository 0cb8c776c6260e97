/** The gateway behind jdbc:bqgate:embedded: connections. */
@NullMarked
package dev.bqgate.gateway.embedded;

import org.jspecify.annotations.NullMarked;

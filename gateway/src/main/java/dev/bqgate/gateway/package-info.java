/** A gateway put together from its parts. */
@NullMarked
package dev.bqgate.gateway;

import org.jspecify.annotations.NullMarked;

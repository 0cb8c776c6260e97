/** Declares, parses, checks and runs {@code CALL bqgate.*}. */
@NullMarked
package dev.bqgate.gateway.procedure;

import org.jspecify.annotations.NullMarked;

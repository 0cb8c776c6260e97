/** The procedures that translate legacy SQL. */
@NullMarked
package dev.bqgate.gateway.legacy;

import org.jspecify.annotations.NullMarked;

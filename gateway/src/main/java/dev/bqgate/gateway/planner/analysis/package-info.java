/** Reads standard SQL with Calcite, and resolves its names and types. */
@NullMarked
package dev.bqgate.gateway.planner.analysis;

import org.jspecify.annotations.NullMarked;

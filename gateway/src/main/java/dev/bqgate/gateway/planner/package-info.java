/**
 * Runs ANSI SQL, and statements on attached and system tables: Calcite plans, a database executes.
 */
@NullMarked
package dev.bqgate.gateway.planner;

import org.jspecify.annotations.NullMarked;

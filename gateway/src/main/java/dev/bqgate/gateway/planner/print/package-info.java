/**
 * Writes a validated statement in the SQL of the database that will run it, keeping its meaning.
 */
@NullMarked
package dev.bqgate.gateway.planner.print;

import org.jspecify.annotations.NullMarked;

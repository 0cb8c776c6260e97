/** Resolves the names and types of a GoogleSQL tree, and writes the DuckDB SQL that computes it. */
@NullMarked
package dev.bqgate.sandbox.engine.compile;

import org.jspecify.annotations.NullMarked;

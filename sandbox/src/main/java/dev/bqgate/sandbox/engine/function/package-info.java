/**
 * Typed expressions, the conversions between types, and the choice among a function's signatures.
 */
@NullMarked
package dev.bqgate.sandbox.engine.function;

import org.jspecify.annotations.NullMarked;

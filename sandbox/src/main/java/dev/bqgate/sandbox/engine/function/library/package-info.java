/** The built-in functions and operators, declared by family. */
@NullMarked
package dev.bqgate.sandbox.engine.function.library;

import org.jspecify.annotations.NullMarked;

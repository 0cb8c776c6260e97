/** Legacy SQL's operators, functions and conversions, as GoogleSQL expressions. */
@NullMarked
package dev.bqgate.dialect.legacy.function;

import org.jspecify.annotations.NullMarked;

/** Prints the GoogleSQL tree as formatted text. */
@NullMarked
package dev.bqgate.dialect.syntax.printer;

import org.jspecify.annotations.NullMarked;

/** Parses GoogleSQL into its tree. */
@NullMarked
package dev.bqgate.dialect.syntax.parser;

import org.jspecify.annotations.NullMarked;

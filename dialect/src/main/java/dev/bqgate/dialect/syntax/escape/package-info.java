/** JDBC's escape syntax in braces, rewritten as GoogleSQL. */
@NullMarked
package dev.bqgate.dialect.syntax.escape;

import org.jspecify.annotations.NullMarked;

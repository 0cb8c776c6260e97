/** The GoogleSQL tree of queries and expressions. Names are unquoted and keep their letter case. */
@NullMarked
package dev.bqgate.dialect.syntax.tree;

import org.jspecify.annotations.NullMarked;

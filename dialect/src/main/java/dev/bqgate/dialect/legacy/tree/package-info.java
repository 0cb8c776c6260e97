/** The tree of a legacy query, and its parser. */
@NullMarked
package dev.bqgate.dialect.legacy.tree;

import org.jspecify.annotations.NullMarked;

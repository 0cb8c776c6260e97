/** Translates SELECT statements: names, levels of repetition, grouping and output. */
@NullMarked
package dev.bqgate.dialect.legacy.query;

import org.jspecify.annotations.NullMarked;

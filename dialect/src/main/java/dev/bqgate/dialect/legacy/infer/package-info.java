/** Infers schemas from how a query uses its fields. */
@NullMarked
package dev.bqgate.dialect.legacy.infer;

import org.jspecify.annotations.NullMarked;

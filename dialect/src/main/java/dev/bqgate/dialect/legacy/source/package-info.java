/** The tables that a query reads: their schemas, decorators and special forms. */
@NullMarked
package dev.bqgate.dialect.legacy.source;

import org.jspecify.annotations.NullMarked;

/** What the translator asks about tables, and how it asks. */
@NullMarked
package dev.bqgate.dialect.legacy.schema;

import org.jspecify.annotations.NullMarked;

/** Translates BigQuery's legacy SQL to GoogleSQL. Start at {@link LegacyTranslator}. */
@NullMarked
package dev.bqgate.dialect.legacy;

import org.jspecify.annotations.NullMarked;

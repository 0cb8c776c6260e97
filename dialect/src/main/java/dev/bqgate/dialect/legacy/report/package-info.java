/** What the translator tells its user: notes and refusals. */
@NullMarked
package dev.bqgate.dialect.legacy.report;

import org.jspecify.annotations.NullMarked;

/** Values and rows as files and messages carry them: what loads, extracts and streams share. */
@NullMarked
package dev.bqgate.sandbox.format;

import org.jspecify.annotations.NullMarked;

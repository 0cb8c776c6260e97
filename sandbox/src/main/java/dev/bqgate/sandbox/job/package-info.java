/** Jobs: their life cycle, and the work of queries, loads, copies and extracts. */
@NullMarked
package dev.bqgate.sandbox.job;

import org.jspecify.annotations.NullMarked;

/** Rows in Arrow's columnar layout on the heap, whatever their source. */
@NullMarked
package dev.bqgate.driver.batch;

import org.jspecify.annotations.NullMarked;

/** Result sets over columnar batches, and the arrays and structs in them. */
@NullMarked
package dev.bqgate.driver.jdbc.result;

import org.jspecify.annotations.NullMarked;

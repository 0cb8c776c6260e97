/** BigQuery's types, table names, and the one Java value and text form of each type. */
@NullMarked
package dev.bqgate.dialect.type;

import org.jspecify.annotations.NullMarked;

/** Lists projects, datasets, tables and routines through the free REST calls. */
@NullMarked
package dev.bqgate.driver.bigquery.catalog;

import org.jspecify.annotations.NullMarked;

/** DatabaseMetaData: fixed facts about BigQuery, and listings from a backend's catalog. */
@NullMarked
package dev.bqgate.driver.jdbc.metadata;

import org.jspecify.annotations.NullMarked;

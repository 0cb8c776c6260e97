/** Connection pools for the databases that are attached beside BigQuery. */
@NullMarked
package dev.bqgate.gateway.attach;

import org.jspecify.annotations.NullMarked;

/** The BigQuery Storage Read and Write APIs, over gRPC. */
@NullMarked
package dev.bqgate.sandbox.storage;

import org.jspecify.annotations.NullMarked;

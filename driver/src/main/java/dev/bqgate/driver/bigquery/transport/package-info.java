/** How calls reach Google: addresses, proxy and trust, HTTP and gRPC, retries and errors. */
@NullMarked
package dev.bqgate.driver.bigquery.transport;

import org.jspecify.annotations.NullMarked;

/** The HTTP server under the JSON APIs: routing, error bodies, paging and uploads. */
@NullMarked
package dev.bqgate.sandbox.http;

import org.jspecify.annotations.NullMarked;

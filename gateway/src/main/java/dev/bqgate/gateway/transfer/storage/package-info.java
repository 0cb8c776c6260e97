/** The transfer procedure: recurring loads from Cloud Storage that take each file once. */
@NullMarked
package dev.bqgate.gateway.transfer.storage;

import org.jspecify.annotations.NullMarked;

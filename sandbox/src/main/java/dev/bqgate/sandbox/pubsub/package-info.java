/** Pub/Sub's REST calls for topics and pull subscriptions. */
@NullMarked
package dev.bqgate.sandbox.pubsub;

import org.jspecify.annotations.NullMarked;

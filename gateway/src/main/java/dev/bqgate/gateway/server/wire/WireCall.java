package dev.bqgate.gateway.server.wire;

import dev.bqgate.driver.backend.Backend;

/** One call that a connection has admitted. */
record WireCall(WireConnection connection, long number, PendingReply reply) {
  Backend backend() {
    return connection.backend();
  }
}

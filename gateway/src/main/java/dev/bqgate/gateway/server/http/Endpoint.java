package dev.bqgate.gateway.server.http;

import java.io.IOException;

/** Serves the requests of one protocol or page. */
public interface Endpoint extends AutoCloseable {

  /** Answers one request. It runs on a thread of its own and may block. */
  void serve(Exchange exchange) throws IOException;

  /** Called about once a second, to free what clients that have gone left behind. */
  default void sweep() {}

  /** Closes every connection. */
  @Override
  default void close() {}
}

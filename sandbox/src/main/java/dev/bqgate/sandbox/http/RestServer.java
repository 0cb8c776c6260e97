package dev.bqgate.sandbox.http;

import com.google.common.io.ByteStreams;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;

/** The HTTP listener. It moves bytes between connections and a {@link Router}. */
public final class RestServer implements Closeable {
  private static final int BACKLOG = 1024;

  static {
    // The JDK's server has no other way to set TCP_NODELAY, and without it a reply takes 40 ms.
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
  }

  private final HttpServer server;

  public RestServer(InetSocketAddress address, Router router, Executor threads) throws IOException {
    server = HttpServer.create(address, BACKLOG);
    server.setExecutor(threads);
    server.createContext("/", exchange -> serve(router, exchange));
    server.start();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  /** An exception from here makes the JDK's server close the connection. */
  private static void serve(Router router, HttpExchange exchange) throws IOException {
    Map<String, String> headers = new TreeMap<>();
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) -> headers.put(name.toLowerCase(Locale.ROOT), String.join(",", values)));
    InputStream request = exchange.getRequestBody();
    Reply reply =
        router.dispatch(exchange.getRequestMethod(), exchange.getRequestURI(), headers, request);
    try (InputStream body = reply.body) {
      // A client that is still sending would see a reset in place of the reply.
      request.transferTo(OutputStream.nullOutputStream());
      if (reply.lost) {
        throw new IOException("Injected fault: lost reply");
      }
      reply.headers.forEach(exchange.getResponseHeaders()::set);
      boolean chunked = reply.length == Reply.UNKNOWN_LENGTH;
      // To the JDK, 0 means chunks and -1 means no body.
      exchange.sendResponseHeaders(
          reply.status, chunked ? 0 : reply.length == 0 ? -1 : reply.length);
      OutputStream out = exchange.getResponseBody();
      if (reply.cut) {
        ByteStreams.limit(body, Math.max(reply.length / 2, 0)).transferTo(out);
        out.flush();
        throw new IOException("Injected fault: cut reply");
      }
      (chunked ? body : ByteStreams.limit(body, reply.length)).transferTo(out);
    }
    exchange.close();
  }
}

package dev.bqgate.sandbox.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.http.Multipart.Part;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.UUID;

/** Serves a batch: several HTTP requests inside one multipart body. */
public final class Batches {
  private static final int MAX_CALLS = 100;

  private Batches() {}

  public static Reply serve(Router router, Exchange exchange) throws IOException {
    List<Part> parts =
        Multipart.split(exchange.header("content-type"), exchange.body().getBytes(UTF_8));
    if (parts.size() > MAX_CALLS) {
      throw ApiException.invalid("A batch may hold at most " + MAX_CALLS + " calls.");
    }
    String boundary = "batch_" + UUID.randomUUID();
    StringBuilder out = new StringBuilder();
    for (Part part : parts) {
      Reply reply = serveOne(router, part.content());
      String id = part.headers().getOrDefault("content-id", "").replaceAll("[<>]", "");
      out.append("--" + boundary + "\r\nContent-Type: application/http\r\n");
      out.append("Content-ID: <response-" + id + ">\r\n\r\n");
      out.append("HTTP/1.1 " + reply.status + (reply.status < 300 ? " OK\r\n" : " Error\r\n"));
      reply.headers.forEach((name, value) -> out.append(name + ": " + value + "\r\n"));
      try (InputStream body = reply.body) {
        out.append("Content-Length: " + reply.length + "\r\n\r\n");
        out.append(new String(body.readAllBytes(), UTF_8)).append("\r\n");
      }
    }
    out.append("--" + boundary + "--\r\n");
    return Reply.bytes(
        200, "multipart/mixed; boundary=" + boundary, out.toString().getBytes(UTF_8));
  }

  private static Reply serveOne(Router router, String message) {
    String[] lines = message.split("\r?\n", 2);
    String[] requestLine = lines[0].split(" ", 3);
    if (requestLine.length < 2 || requestLine[1].matches(".*(/upload/|/batch/|[?&]alt=media).*")) {
      return Reply.error(ApiException.invalid("A batch cannot hold this request: " + lines[0]));
    }
    Part request = Part.parse(lines.length > 1 ? lines[1] : "");
    return router.dispatch(
        requestLine[0],
        URI.create(requestLine[1]),
        request.headers(),
        new ByteArrayInputStream(request.bytes()));
  }
}

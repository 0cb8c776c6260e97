package dev.bqgate.conformance.benchmark.server;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.io.ByteStreams;
import com.google.common.io.CountingInputStream;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.bqgate.conformance.benchmark.server.EncodedTable.Named;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** Routes the REST calls that the benchmark's clients make, at the pace of their link. */
final class RestFront implements HttpHandler {
  private final QueryReplies queries = new QueryReplies();
  private final CatalogReplies catalog = new CatalogReplies();
  private final AtomicLong requests = new AtomicLong();

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Link.Pace pace = Link.of(exchange.getRequestURI().getPath()).begin();
      CountingInputStream sent = new CountingInputStream(exchange.getRequestBody());
      Reply reply = route(exchange, sent);
      pace.pass(sent.getCount());
      exchange.getResponseHeaders().set("Content-Type", "application/json; charset=UTF-8");
      reply.headers().forEach(exchange.getResponseHeaders()::set);
      exchange.sendResponseHeaders(reply.status(), reply.length());
      try (OutputStream out =
          new BufferedOutputStream(paced(exchange.getResponseBody(), pace), 1 << 16)) {
        reply.write(out);
      }
    } catch (RuntimeException e) {
      System.err.println(exchange.getRequestURI() + ": " + e);
      throw e;
    }
  }

  private Reply route(HttpExchange exchange, InputStream sent) throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (path.equals("/requests")) {
      return Reply.of(Map.of("count", requests.get()));
    }
    requests.incrementAndGet();
    List<String> parts =
        Splitter.on('/')
            .splitToList(path.substring(path.indexOf("/projects/") + "/projects/".length()));
    String project = parts.get(0);
    if (parts.get(1).equals("chunks")) {
      return chunk(parts.get(2), exchange.getRequestHeaders().getFirst("Content-Range"), sent);
    }
    boolean zipped = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
    JsonNode body = Reply.JSON.readTree((zipped ? new GZIPInputStream(sent) : sent).readAllBytes());
    String query = exchange.getRequestURI().getQuery();
    Map<String, String> parameters =
        query == null ? Map.of() : Splitter.on('&').withKeyValueSeparator('=').split(query);
    String kinds =
        IntStream.range(1, parts.size())
            .mapToObj(i -> i % 2 == 1 ? parts.get(i) : "*")
            .collect(joining("/"));
    return switch (exchange.getRequestMethod() + " " + kinds) {
      case "POST queries" -> queries.query(project, body);
      case "GET queries/*" -> queries.results(parts.get(2), parameters);
      case "POST jobs" -> {
        Reply job = Reply.of(queries.start(project, body));
        String place =
            "https://%s/projects/%s/chunks/%s"
                .formatted(
                    exchange.getRequestHeaders().getFirst("Host"),
                    project,
                    job.body().at("/jobReference/jobId").asText());
        yield path.startsWith("/upload/")
            ? new Reply(200, Map.of("Location", place), job.body(), List.of())
            : job;
      }
      case "GET jobs/*" -> queries.job(parts.get(2));
      case "GET datasets" -> CatalogReplies.datasets(project);
      case "GET datasets/*" -> Reply.of(CatalogReplies.dataset(project, parts.get(2)));
      case "GET datasets/*/tables" -> CatalogReplies.tables(project, parts.get(2));
      case "POST datasets/*/tables" -> catalog.create(project, parts.get(2), body);
      case "GET datasets/*/tables/*" -> catalog.get(project, parts.get(2), parts.get(4));
      case "GET datasets/*/tables/*/data" ->
          QueryReplies.tableData(Named.in(path).orElseThrow(), parameters);
      case "DELETE datasets/*/tables/*",
          "POST jobs/*/cancel",
          "GET datasets/*/tables/*/rowAccessPolicies" ->
          Reply.of(Map.of());
      default -> Reply.notFound(exchange.getRequestMethod() + " " + path);
    };
  }

  private Reply chunk(String job, String range, InputStream sent) throws IOException {
    ByteStreams.exhaust(sent);
    return range.endsWith("/*")
        ? new Reply(
            308,
            Map.of("Range", range.replaceAll("bytes \\d+-(\\d+)/.*", "bytes=0-$1")),
            Reply.JSON.createObjectNode(),
            List.of())
        : queries.job(job);
  }

  private static OutputStream paced(OutputStream body, Link.Pace pace) {
    return new FilterOutputStream(body) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        pace.pass(length);
        out.write(bytes, offset, length);
      }
    };
  }
}

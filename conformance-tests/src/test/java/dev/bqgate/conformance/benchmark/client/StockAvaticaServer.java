package dev.bqgate.conformance.benchmark.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.calcite.avatica.jdbc.JdbcMeta;
import org.apache.calcite.avatica.metrics.noop.NoopMetricsSystem;
import org.apache.calcite.avatica.remote.Handler.HandlerResponse;
import org.apache.calcite.avatica.remote.JsonHandler;
import org.apache.calcite.avatica.remote.LocalService;

/**
 * Avatica's own JDBC bridge and JSON protocol, on loopback, in front of the driver class and the
 * URL that the arguments name. It prints its port.
 */
public final class StockAvaticaServer {
  private StockAvaticaServer() {}

  public static void main(String[] arguments) throws Exception {
    Class.forName(arguments[0]);
    JdbcMeta bridge =
        new JdbcMeta(arguments[1]) {
          // The bridge would call getSchema, which Google's driver does not implement.
          @Override
          public ConnectionProperties connectionSync(
              ConnectionHandle connection, ConnectionProperties properties) {
            return properties;
          }
        };
    JsonHandler avatica =
        new JsonHandler(new LocalService(bridge), NoopMetricsSystem.getInstance());
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            HandlerResponse<String> reply =
                avatica.apply(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            byte[] body = reply.getResponse().getBytes(UTF_8);
            exchange.sendResponseHeaders(reply.getStatusCode(), body.length);
            exchange.getResponseBody().write(body);
          } catch (RuntimeException | LinkageError e) {
            // A client that gets no reply would resend for ever.
            System.err.println(Throwables.getStackTraceAsString(e));
            System.exit(1);
          }
        });
    server.start();
    System.out.println("port: " + server.getAddress().getPort());
  }
}

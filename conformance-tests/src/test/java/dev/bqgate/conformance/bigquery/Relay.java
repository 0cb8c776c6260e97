package dev.bqgate.conformance.bigquery;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** Passes connections on to other loopback ports: as a TLS front, or as a proxy with a login. */
final class Relay implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final Pattern CONNECT = Pattern.compile("CONNECT 127\\.0\\.0\\.1:(\\d+) ");

  /** Greets a client, and gives the port that it is to reach. */
  private interface Greeting {
    int port(Socket client) throws IOException;
  }

  /** The ports that it has connected to. */
  final Set<Integer> reached = ConcurrentHashMap.newKeySet();

  private final ServerSocket server;

  private Relay(ServerSocket server, Greeting greeting) {
    this.server = server;
    start(
        () -> {
          while (true) {
            Socket client = server.accept();
            start(() -> serve(client, greeting));
          }
        });
  }

  static Relay tls(SSLContext context, int target) throws IOException {
    return new Relay(
        context.getServerSocketFactory().createServerSocket(0, 50, LOOPBACK),
        client -> {
          ((SSLSocket) client)
              .setHandshakeApplicationProtocolSelector((socket, offered) -> offered.get(0));
          ((SSLSocket) client).startHandshake();
          return target;
        });
  }

  static Relay proxy(String login, Set<Integer> allowedPorts) throws IOException {
    String proof = Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    return new Relay(
        new ServerSocket(0, 50, LOOPBACK),
        client -> {
          String request = head(client);
          while (!request.contains("Basic " + proof)) {
            reply(
                client,
                "407 Login\r\nProxy-Authenticate: Basic realm=\"test\"\r\nContent-Length: 0");
            request = head(client);
          }
          Matcher target = CONNECT.matcher(request);
          if (!target.lookingAt() || !allowedPorts.contains(Integer.valueOf(target.group(1)))) {
            throw new IOException("Not one of the test's servers");
          }
          reply(client, "200 OK");
          return Integer.parseInt(target.group(1));
        });
  }

  int port() {
    return server.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private void serve(Socket client, Greeting greeting) throws IOException {
    try (client;
        Socket target = new Socket(LOOPBACK, greeting.port(client))) {
      reached.add(target.getPort());
      start(
          () -> {
            try (target) {
              client.getInputStream().transferTo(target.getOutputStream());
            }
          });
      target.getInputStream().transferTo(client.getOutputStream());
    }
  }

  private static String head(Socket client) throws IOException {
    ByteArrayOutputStream head = new ByteArrayOutputStream();
    while (!head.toString(UTF_8).endsWith("\r\n\r\n")) {
      int next = client.getInputStream().read();
      if (next < 0) {
        throw new EOFException();
      }
      head.write(next);
    }
    return head.toString(UTF_8);
  }

  private static void reply(Socket client, String status) throws IOException {
    client.getOutputStream().write(("HTTP/1.1 " + status + "\r\n\r\n").getBytes(UTF_8));
  }

  private interface Io {
    void run() throws IOException;
  }

  private static void start(Io work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException e) {
                // One side has hung up, which is how every relayed connection ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}

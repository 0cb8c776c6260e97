package dev.bqgate.conformance.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Enough of an SMTP server, on loopback, to take messages. */
final class MailServer implements AutoCloseable {
  private final ServerSocket server = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
  private final List<String> conversations = new CopyOnWriteArrayList<>();

  MailServer() throws IOException {
    Thread thread = new Thread(this::serve);
    thread.setDaemon(true);
    thread.start();
  }

  int port() {
    return server.getLocalPort();
  }

  /** Everything that each sender wrote, up to the end of its message. */
  List<String> conversations() {
    return conversations;
  }

  private void serve() {
    while (!server.isClosed()) {
      try (Socket client = server.accept()) {
        converse(
            new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8)),
            new PrintStream(client.getOutputStream(), true, UTF_8));
      } catch (IOException closed) {
        // The loop's condition tells whether to go on.
      }
    }
  }

  private void converse(BufferedReader in, PrintStream out) throws IOException {
    StringBuilder heard = new StringBuilder();
    boolean inMessage = false;
    out.print("220 localhost\r\n");
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      heard.append(line).append('\n');
      if (inMessage && line.equals(".")) {
        conversations.add(heard.toString());
      }
      if (!inMessage || line.equals(".")) {
        inMessage = line.equals("DATA");
        out.print(inMessage ? "354 go on\r\n" : line.equals("QUIT") ? "221 bye\r\n" : "250 ok\r\n");
      }
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}

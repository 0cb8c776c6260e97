package dev.bqgate.gateway.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * Where and how the gateway listens.
 *
 * @param behindTlsProxy whether a proxy in front terminates TLS
 * @param idleTimeout how long a connection may go without a request before it is closed
 * @param disconnectGrace how long a client that has hung up has to come back for its statements
 * @param replyTime how long a stock Java Avatica client waits before it is told to ask again
 * @param shutdownGrace how long running statements may go on after a shutdown begins
 */
public record ServerConfig(
    String host,
    int port,
    Optional<Tls> tls,
    boolean behindTlsProxy,
    Duration idleTimeout,
    Duration disconnectGrace,
    Duration replyTime,
    Duration shutdownGrace) {

  /** A PKCS #12 file with the server's key and certificate chain. */
  public record Tls(Path keyStore, String password) {
    @Override
    public String toString() {
      return keyStore.toString();
    }
  }

  static ServerConfig read(Section section, Path home) throws ConfigException {
    section.allowing(
        "host",
        "port",
        "tls",
        "behind_tls_proxy",
        "idle_timeout",
        "disconnect_grace",
        "reply_time",
        "shutdown_grace");
    Section tls = section.section("tls").allowing("key_store", "password");
    return new ServerConfig(
        section.text("host").orElse("127.0.0.1"),
        section.value("port", Quantities::port).orElse(8765),
        section.has("tls")
            ? Optional.of(
                new Tls(home.resolve(tls.requiredText("key_store")), tls.requiredText("password")))
            : Optional.empty(),
        section.value("behind_tls_proxy", Quantities::flag).orElse(false),
        section.value("idle_timeout", Quantities::duration).orElse(Duration.ofHours(1)),
        section.value("disconnect_grace", Quantities::duration).orElse(Duration.ofSeconds(30)),
        section.value("reply_time", Quantities::duration).orElse(Duration.ofSeconds(50)),
        section.value("shutdown_grace", Quantities::duration).orElse(Duration.ofSeconds(30)));
  }
}

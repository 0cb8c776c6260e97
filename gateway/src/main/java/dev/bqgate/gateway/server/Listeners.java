package dev.bqgate.gateway.server;

import com.google.common.base.Throwables;
import dev.bqgate.gateway.config.ConfigException;
import dev.bqgate.gateway.config.ServerConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.server.DetectorConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/**
 * The sockets that a server listens on.
 *
 * @param main the port of clients
 * @param local where the home's owner connects: the same, unless that needs TLS or the network
 */
record Listeners(ServerConnector main, ServerConnector local, boolean tls) {
  /** Room for one short cookie for each statement that an Avatica connection can have open. */
  private static final int HEADER_BYTES = 32 << 10;

  private static final int WAITING_CONNECTIONS = 1024;

  static Listeners open(Server jetty, ServerConfig config, int port) throws ConfigException {
    boolean loopback = resolve(config.host()).isLoopbackAddress();
    if (!loopback && config.tls().isEmpty() && !config.behindTlsProxy()) {
      throw new ConfigException(
          ("server.host is %s, where passwords and rows would cross the network unencrypted. Set"
                  + " server.tls, or server.behind_tls_proxy: true if a proxy terminates TLS.")
              .formatted(config.host()));
    }
    ServerConnector main =
        config.tls().isPresent() ? secure(jetty, config.tls().get()) : plain(jetty);
    listen(jetty, main, config, config.host(), port);
    if (loopback && config.tls().isEmpty()) {
      return new Listeners(main, main, false);
    }
    ServerConnector local = plain(jetty);
    listen(jetty, local, config, InetAddress.getLoopbackAddress().getHostAddress(), 0);
    return new Listeners(main, local, config.tls().isPresent());
  }

  /** The host and port to give to clients. */
  static String authority(ServerConnector connector) {
    String host =
        connector.getHost().matches("0\\.0\\.0\\.0|::") ? "localhost" : connector.getHost();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + connector.getLocalPort();
  }

  private static InetAddress resolve(String host) throws ConfigException {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new ConfigException("server.host is " + host + ", which is not a known host.", e);
    }
  }

  private static void listen(
      Server jetty, ServerConnector connector, ServerConfig config, String host, int port)
      throws ConfigException {
    connector.setHost(host);
    connector.setPort(port);
    connector.setAcceptQueueSize(WAITING_CONNECTIONS);
    connector.setIdleTimeout(config.idleTimeout().toMillis());
    try {
      connector.open();
    } catch (IOException e) {
      throw new ConfigException(
          "Cannot listen on %s:%d: %s. Choose another with --port or server.port."
              .formatted(host, port, Throwables.getRootCause(e).getMessage()),
          e);
    }
    jetty.addConnector(connector);
  }

  private static ServerConnector plain(Server jetty) {
    return new ServerConnector(jetty, new HttpConnectionFactory(http()));
  }

  private static ServerConnector secure(Server jetty, ServerConfig.Tls tls) throws ConfigException {
    SslContextFactory.Server context = new SslContextFactory.Server();
    context.setKeyStore(keyStore(tls));
    context.setKeyStorePassword(tls.password());
    HttpConfiguration http = http();
    // Checking the host name is the client's job, and its message says more than a bare 400.
    http.addCustomizer(new SecureRequestCustomizer(false));
    http.addCustomizer((request, responseHeaders) -> requireTls(request));
    HttpConnectionFactory requests = new HttpConnectionFactory(http);
    SslConnectionFactory handshakes = new SslConnectionFactory(context, requests.getProtocol());
    return new ServerConnector(jetty, new DetectorConnectionFactory(handshakes), requests);
  }

  /** Plain text gets an answer, since a stock Avatica client that gets none resends for ever. */
  private static Request requireTls(Request request) {
    if (!request.isSecure()) {
      throw new HttpException.RuntimeException(400, "This port needs TLS: use https or SSL=true.");
    }
    return request;
  }

  private static KeyStore keyStore(ServerConfig.Tls tls) throws ConfigException {
    try {
      KeyStore store = KeyStore.getInstance(tls.keyStore().toFile(), tls.password().toCharArray());
      for (String alias : Collections.list(store.aliases())) {
        if (store.isKeyEntry(alias)) {
          return store;
        }
      }
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new ConfigException(
          "Cannot open server.tls.key_store, %s, as a PKCS #12 file: %s"
              .formatted(tls.keyStore(), e.getMessage()),
          e);
    }
    throw new ConfigException("server.tls.key_store, " + tls.keyStore() + ", has no private key.");
  }

  private static HttpConfiguration http() {
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    http.setRequestHeaderSize(HEADER_BYTES);
    return http;
  }
}

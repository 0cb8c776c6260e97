package dev.bqgate.driver.bigquery.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.client.http.GenericUrl;
import com.google.auth.http.HttpTransportFactory;
import com.google.auth.oauth2.ClientId;
import com.google.auth.oauth2.DefaultPKCEProvider;
import com.google.auth.oauth2.UserAuthorizer;
import com.google.auth.oauth2.UserCredentials;
import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.bigquery.transport.Endpoints;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Service;
import dev.bqgate.driver.option.Settings;
import java.awt.Desktop;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/** OAuth's flow for installed programs: the browser brings a code back to a loopback port. */
final class BrowserLogin {
  private static final Logger LOG = Logger.getLogger(BrowserLogin.class.getName());
  private static final int WAIT_MINUTES = 5;

  /** Kept in memory only, so that a tool's several connections ask once. */
  private static final Map<List<Object>, UserCredentials> LOGINS = new HashMap<>();

  private BrowserLogin() {}

  static synchronized UserCredentials credentials(
      Settings settings, Endpoints endpoints, HttpTransportFactory transport, List<String> scopes)
      throws SQLException {
    String id = Login.required(settings, Options.CLIENT_ID, "OAuthType=1");
    String secret = Login.required(settings, Options.CLIENT_SECRET, "OAuthType=1");
    URI accounts = endpoints.of(Service.ACCOUNTS);
    URI page = accounts.getPath().isEmpty() ? accounts.resolve("/o/oauth2/auth") : accounts;
    List<Object> key = List.of(id, secret, page, scopes);
    UserCredentials login = LOGINS.get(key);
    if (login == null) {
      login =
          logIn(
              UserAuthorizer.newBuilder()
                  .setClientId(ClientId.of(id, secret))
                  .setScopes(scopes)
                  .setUserAuthUri(page)
                  .setCallbackUri(URI.create("/"))
                  .setPKCEProvider(new DefaultPKCEProvider())
                  .setHttpTransportFactory(transport)
                  .build());
      LOGINS.put(key, login);
    }
    return login.toBuilder().setHttpTransportFactory(transport).build();
  }

  private static UserCredentials logIn(UserAuthorizer authorizer) throws SQLException {
    String state = UUID.randomUUID().toString();
    CompletableFuture<GenericUrl> redirect = new CompletableFuture<>();
    try {
      HttpServer server =
          HttpServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
      server.createContext("/", exchange -> receive(exchange, state, redirect));
      server.start();
      try {
        URI here = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        show(URI.create(authorizer.getAuthorizationUrl(null, state, here).toString()));
        GenericUrl tooLate =
            new GenericUrl().set("error", "no answer in " + WAIT_MINUTES + " minutes");
        GenericUrl answer =
            Background.await(
                redirect.completeOnTimeout(tooLate, WAIT_MINUTES, TimeUnit.MINUTES),
                new Cancellation());
        if (!(answer.getFirst("code") instanceof String code)) {
          throw SqlState.INVALID_CREDENTIALS.error(
              "The browser login failed: " + answer.getFirst("error"));
        }
        return authorizer.getCredentialsFromCode(code, here);
      } finally {
        server.stop(0);
      }
    } catch (IOException e) {
      throw SqlState.INVALID_CREDENTIALS.error("The browser login failed: " + e.getMessage(), e);
    }
  }

  private static void receive(
      HttpExchange exchange, String state, CompletableFuture<GenericUrl> redirect)
      throws IOException {
    GenericUrl url = new GenericUrl("http://127.0.0.1" + exchange.getRequestURI());
    boolean ours = state.equals(url.getFirst("state"));
    byte[] text =
        (ours
                ? "bqgate has Google's answer. You can close this tab."
                : "This is not the login that bqgate is waiting for.")
            .getBytes(UTF_8);
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
      exchange.sendResponseHeaders(ours ? 200 : 400, text.length);
      exchange.getResponseBody().write(text);
    }
    if (ours) {
      redirect.complete(url);
    }
  }

  private static void show(URI page) {
    LOG.log(Level.INFO, "To log in to BigQuery, open {0}", page);
    try {
      Desktop.getDesktop().browse(page);
    } catch (IOException | UnsupportedOperationException | LinkageError e) {
      LOG.log(Level.FINE, "No browser could be opened", e);
    }
  }
}

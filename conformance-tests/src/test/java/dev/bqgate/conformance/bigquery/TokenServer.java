package dev.bqgate.conformance.bigquery;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.api.client.http.UrlEncodedParser;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.client.json.webtoken.JsonWebSignature;
import com.google.api.client.util.GenericData;
import com.google.common.hash.Hashing;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Google's token services on loopback. A token is issued only for a request that is right in every
 * part, and is named for what was proved: {@code key-1}, {@code refresh-2} and so on.
 */
final class TokenServer implements AutoCloseable {
  static final String ACCOUNT = "robot@sandbox.iam.example";
  static final String CLIENT = ";OAuthClientId=client;OAuthClientSecret=client-secret";
  static final String AUDIENCE =
      "//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/p/providers/p";
  private static final String SCOPE = "https://www.googleapis.com/auth/cloud-platform";

  final AtomicInteger issued = new AtomicInteger();
  final AtomicInteger outages = new AtomicInteger();
  volatile String scopes = "";
  private final PublicKey accountKey;
  private final HttpServer server;
  private volatile String challenge = "";

  TokenServer(PublicKey accountKey) throws IOException {
    this.accountKey = accountKey;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/token", exchange -> answer(exchange, grant(form(body(exchange)))));
    server.createContext("/v1/token", exchange -> answer(exchange, grant(form(body(exchange)))));
    server.createContext(
        "/v1/projects/-/serviceAccounts/" + ACCOUNT + ":generateAccessToken", this::impersonate);
    server.createContext("/o/oauth2/auth", this::consent);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  /** Entries for EndpointOverrides. */
  String endpoints() {
    return "OAUTH2=%1$s,STS=%1$s,IAM=%1$s,ACCOUNTS=%1$s".formatted("http://127.0.0.1:" + port());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  /** What the request proves, or null. */
  private String grant(Map<String, String> form) throws IOException {
    boolean client =
        "client".equals(form.get("client_id")) && "client-secret".equals(form.get("client_secret"));
    return switch (form.get("grant_type")) {
      case "urn:ietf:params:oauth:grant-type:jwt-bearer" ->
          isSigned(form.get("assertion")) ? "key" : null;
      case "refresh_token" ->
          client && form.get("refresh_token").equals("long-lived") ? "refresh" : null;
      case "authorization_code" ->
          client
                  && form.get("code").equals("granted")
                  && challenge.equals(digest(form.get("code_verifier")))
              ? "browser"
              : null;
      case "urn:ietf:params:oauth:grant-type:token-exchange" ->
          form.get("audience").equals(AUDIENCE)
                  && form.get("subject_token").equals("outside-token")
                  && form.get("scope").contains(SCOPE)
              ? "workload"
              : null;
      default -> null;
    };
  }

  private boolean isSigned(String assertion) throws IOException {
    JsonWebSignature jwt = JsonWebSignature.parse(GsonFactory.getDefaultInstance(), assertion);
    scopes = (String) jwt.getPayload().get("scope");
    try {
      return jwt.verifySignature(accountKey)
          && jwt.getPayload().getIssuer().equals(ACCOUNT)
          && scopes.contains(SCOPE);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private void impersonate(HttpExchange exchange) throws IOException {
    JsonNode request = new ObjectMapper().readTree(body(exchange));
    boolean allowed =
        exchange.getRequestHeaders().getFirst("Authorization").startsWith("Bearer refresh-")
            && request
                .at("/delegates/0")
                .asText()
                .equals("projects/-/serviceAccounts/middle@sandbox.iam.example")
            && request.at("/lifetime").asText().equals("900s")
            && request.at("/scope/0").asText().equals(SCOPE);
    answer(exchange, allowed ? "impersonated" : null);
  }

  private void consent(HttpExchange exchange) throws IOException {
    Map<String, String> query = form(exchange.getRequestURI().getRawQuery());
    challenge = query.get("code_challenge");
    exchange
        .getResponseHeaders()
        .set("Location", query.get("redirect_uri") + "?code=granted&state=" + query.get("state"));
    send(exchange, 302, "{}");
  }

  private void answer(HttpExchange exchange, String proved) throws IOException {
    if (outages.getAndDecrement() > 0) {
      send(exchange, 503, "{}");
    } else if (proved == null) {
      send(
          exchange,
          400,
          "{\"error\": \"invalid_grant\", \"error_description\": \"Not accepted.\"}");
    } else {
      send(
          exchange,
          200,
          """
          {"access_token": "%1$s", "token_type": "Bearer", "expires_in": 3600, "refresh_token": "long-lived",
           "issued_token_type": "urn:ietf:params:oauth:token-type:access_token",
           "accessToken": "%1$s", "expireTime": "%2$s"}
          """
              .formatted(
                  proved + "-" + issued.incrementAndGet(),
                  Instant.now().plusSeconds(900).truncatedTo(ChronoUnit.SECONDS)));
    }
  }

  private static void send(HttpExchange exchange, int status, String json) throws IOException {
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(json.getBytes(UTF_8));
    }
  }

  private static String body(HttpExchange exchange) throws IOException {
    return new String(exchange.getRequestBody().readAllBytes(), UTF_8);
  }

  private static Map<String, String> form(String encoded) {
    GenericData fields = new GenericData();
    UrlEncodedParser.parse(encoded, fields);
    Map<String, String> form = new HashMap<>();
    fields.forEach((name, values) -> form.put(name, (String) ((List<?>) values).get(0)));
    return form;
  }

  private static String digest(String verifier) {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(Hashing.sha256().hashString(verifier, UTF_8).asBytes());
  }
}

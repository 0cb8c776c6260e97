package dev.bqgate.driver.bigquery.auth;

import com.google.auth.http.HttpTransportFactory;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ImpersonatedCredentials;
import com.google.auth.oauth2.UserCredentials;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.bigquery.transport.Endpoints;
import dev.bqgate.driver.option.AuthType;
import dev.bqgate.driver.option.Option;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Chooses and builds the credentials that a connection's settings describe. */
public final class Login {
  private static final String SCOPE = "https://www.googleapis.com/auth/";

  private final Settings settings;
  private final Endpoints endpoints;
  private final HttpTransportFactory transport;
  private final CredentialFiles files;

  public Login(Settings settings, Endpoints endpoints, HttpTransportFactory transport) {
    this.settings = settings;
    this.endpoints = endpoints;
    this.transport = transport;
    this.files = new CredentialFiles(settings, endpoints, transport);
  }

  /** Absent if BigQuery is a plaintext stand-in and the settings name no credentials. */
  public Optional<GoogleCredentials> credentials() throws SQLException {
    Optional<AuthType> type = settings.get(Options.OAUTH_TYPE).or(this::impliedType);
    Optional<String> account = settings.get(Options.IMPERSONATE);
    if (type.isEmpty() && account.isEmpty() && endpoints.isolated()) {
      return Optional.empty();
    }
    GoogleCredentials own =
        switch (type.orElse(AuthType.APPLICATION_DEFAULT)) {
          case SERVICE_ACCOUNT -> files.serviceAccount();
          case BROWSER -> BrowserLogin.credentials(settings, endpoints, transport, scopes());
          case TOKEN -> token();
          case APPLICATION_DEFAULT -> applicationDefault();
          case WORKLOAD_IDENTITY -> files.externalAccount();
        };
    GoogleCredentials scoped = own.createScoped(scopes());
    return Optional.of(
        account.isEmpty()
            ? scoped
            : impersonate(scoped, account.get(), settings.get(Options.IMPERSONATION_CHAIN)));
  }

  /** Credentials that act as a service account, on the authority of {@code source}. */
  public GoogleCredentials impersonate(
      GoogleCredentials source, String account, List<String> delegates) {
    List<String> scopes = settings.get(Options.IMPERSONATION_SCOPES);
    return ImpersonatedCredentials.newBuilder()
        .setSourceCredentials(source)
        .setTargetPrincipal(account)
        .setDelegates(
            delegates.stream()
                .map(name -> name.contains("/") ? name : "projects/-/serviceAccounts/" + name)
                .toList())
        .setScopes(scopes.isEmpty() ? scopes() : scopes)
        .setLifetime(settings.get(Options.IMPERSONATION_LIFETIME))
        .setHttpTransportFactory(transport)
        .build();
  }

  static String required(Settings settings, Option<Optional<String>> option, String purpose)
      throws SQLException {
    return settings
        .get(option)
        .orElseThrow(() -> SqlState.BAD_CONFIGURATION.error(purpose + " needs " + option + "."));
  }

  private Optional<AuthType> impliedType() {
    if (settings.has(Options.KEY) || settings.has(Options.KEY_PATH)) {
      return Optional.of(AuthType.SERVICE_ACCOUNT);
    }
    if (settings.has(Options.ACCESS_TOKEN) || settings.has(Options.REFRESH_TOKEN)) {
      return Optional.of(AuthType.TOKEN);
    }
    return settings.get(Options.BYOID_AUDIENCE).map(audience -> AuthType.WORKLOAD_IDENTITY);
  }

  /** The broad scope, since procedures also use Cloud Storage and Pub/Sub. */
  private List<String> scopes() {
    List<String> scopes = new ArrayList<>(List.of(SCOPE + "cloud-platform"));
    if (settings.get(Options.DRIVE_SCOPE)) {
      scopes.add(SCOPE + "drive.readonly");
    }
    return scopes;
  }

  private GoogleCredentials token() throws SQLException {
    Optional<String> refreshToken = settings.get(Options.REFRESH_TOKEN);
    if (refreshToken.isEmpty()) {
      String token =
          required(settings, Options.ACCESS_TOKEN, "OAuthType=2 without OAuthRefreshToken");
      return GoogleCredentials.create(new AccessToken(token.strip(), null));
    }
    return UserCredentials.newBuilder()
        .setClientId(required(settings, Options.CLIENT_ID, "A refresh token"))
        .setClientSecret(required(settings, Options.CLIENT_SECRET, "A refresh token"))
        .setRefreshToken(refreshToken.get().strip())
        .setHttpTransportFactory(transport)
        .build();
  }

  private GoogleCredentials applicationDefault() throws SQLException {
    String named = System.getenv("GOOGLE_APPLICATION_CREDENTIALS");
    if (named != null && !named.isEmpty()) {
      return files.anyType(Path.of(named));
    }
    Path gcloud = gcloudFolder().resolve("application_default_credentials.json");
    if (Files.isRegularFile(gcloud)) {
      return files.anyType(gcloud);
    }
    String missing =
        "No application default credentials were found. Run 'gcloud auth application-default"
            + " login', set GOOGLE_APPLICATION_CREDENTIALS, or give a key in OAuthPvtKeyPath.";
    if (endpoints.isolated()) {
      throw SqlState.INVALID_CREDENTIALS.error(missing);
    }
    try {
      return GoogleCredentials.getApplicationDefault(transport);
    } catch (IOException e) {
      throw SqlState.INVALID_CREDENTIALS.error(missing, e);
    }
  }

  private static Path gcloudFolder() {
    String configured = System.getenv("CLOUDSDK_CONFIG");
    if (configured != null) {
      return Path.of(configured);
    }
    String windows = System.getenv("APPDATA");
    return windows != null
        ? Path.of(windows, "gcloud")
        : Path.of(System.getProperty("user.home"), ".config", "gcloud");
  }
}

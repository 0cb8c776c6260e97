package dev.bqgate.driver.bigquery.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.client.json.GenericJson;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.client.util.SecurityUtils;
import com.google.auth.http.HttpTransportFactory;
import com.google.auth.oauth2.ExternalAccountAuthorizedUserCredentials;
import com.google.auth.oauth2.ExternalAccountCredentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ImpersonatedCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import com.google.auth.oauth2.UserCredentials;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.bigquery.transport.Endpoints;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Service;
import dev.bqgate.driver.option.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;

/**
 * Reads keys and credential files, each with the loader of the one type that is expected: an
 * external account can name any file to read and any address to send it to. Parsers' messages quote
 * their input, so failures here do not pass them on.
 */
final class CredentialFiles {
  private static final int MAX_BYTES = 1 << 20;
  private static final byte DER_SEQUENCE = 0x30;

  private final Settings settings;
  private final Endpoints endpoints;
  private final HttpTransportFactory transport;

  CredentialFiles(Settings settings, Endpoints endpoints, HttpTransportFactory transport) {
    this.settings = settings;
    this.endpoints = endpoints;
    this.transport = transport;
  }

  /** From a JSON, P12 or PKCS#8 key. */
  GoogleCredentials serviceAccount() throws SQLException {
    byte[] key = key("OAuthType=0");
    String text = new String(key, UTF_8);
    boolean p12 = key.length > 0 && key[0] == DER_SEQUENCE;
    if (!p12 && (text.contains("{") || !text.contains("PRIVATE KEY"))) {
      return load(expect("service_account", parse(text)));
    }
    ServiceAccountCredentials.Builder account =
        ServiceAccountCredentials.newBuilder()
            .setClientEmail(
                Login.required(settings, Options.SERVICE_ACCOUNT_EMAIL, "A P12 or PKCS#8 key"))
            .setHttpTransportFactory(transport);
    account.setUniverseDomain(settings.get(Options.UNIVERSE_DOMAIN));
    try {
      return (p12
              ? account.setPrivateKey(fromP12(key))
              : account.setPrivateKeyString(text.replace("\\n", "\n")))
          .build();
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw invalid(
          p12
              ? "The P12 key cannot be opened. Check OAuthP12Password."
              : "The key is not in PKCS#8 form.");
    }
  }

  /** From a file or text, or else from the BYOID options. */
  GoogleCredentials externalAccount() throws SQLException {
    if (!settings.has(Options.BYOID_AUDIENCE)) {
      byte[] file = key("OAuthType=4 without BYOID_AudienceUri");
      return load(expect("external_account", parse(new String(file, UTF_8))));
    }
    String source = Login.required(settings, Options.BYOID_CREDENTIAL_SOURCE, "BYOID_AudienceUri");
    String universe = settings.get(Options.UNIVERSE_DOMAIN);
    String sts = "https://" + Service.STS.host(universe) + "/v1/token";
    GenericJson json =
        new GenericJson()
            .set("type", "external_account")
            .set("universe_domain", universe)
            .set("audience", settings.get(Options.BYOID_AUDIENCE).orElseThrow())
            .set("subject_token_type", settings.get(Options.BYOID_SUBJECT_TOKEN_TYPE))
            .set("token_url", settings.get(Options.BYOID_TOKEN_URI).orElse(sts))
            .set("credential_source", parse(source));
    settings
        .get(Options.BYOID_POOL_USER_PROJECT)
        .ifPresent(project -> json.set("workforce_pool_user_project", project));
    settings
        .get(Options.BYOID_IMPERSONATION_URI)
        .ifPresent(address -> json.set("service_account_impersonation_url", address));
    return load(json);
  }

  /** From the file of application default credentials, which the machine's owner put there. */
  GoogleCredentials anyType(Path file) throws SQLException {
    return load(parse(new String(read(file.toString(), "The credential file " + file), UTF_8)));
  }

  private GoogleCredentials load(GenericJson json) throws SQLException {
    String type = String.valueOf(json.get("type"));
    try {
      checkTokenServer(json);
      InputStream in = new ByteArrayInputStream(GsonFactory.getDefaultInstance().toByteArray(json));
      return switch (type) {
        case "service_account" -> ServiceAccountCredentials.fromStream(in, transport);
        case "authorized_user" -> UserCredentials.fromStream(in, transport);
        case "external_account" -> ExternalAccountCredentials.fromStream(in, transport);
        case "external_account_authorized_user" ->
            ExternalAccountAuthorizedUserCredentials.fromStream(in, transport);
        case "impersonated_service_account" -> ImpersonatedCredentials.fromStream(in, transport);
        default -> throw invalid("The credential file has no known \"type\".");
      };
    } catch (IOException | RuntimeException e) {
      // With well-formed JSON, these messages name fields and not their values.
      throw invalid("The %s credentials are not valid: %s".formatted(type, e.getMessage()));
    }
  }

  private void checkTokenServer(Map<?, ?> json) throws SQLException {
    if (json.get("token_uri") instanceof String address
        && !endpoints.isTokenServer(URI.create(address))) {
      throw invalid(
          "The key's token_uri, %s, is not Google's. To use it, set EndpointOverrides=OAUTH2=%s."
              .formatted(address, address));
    }
    if (json.get("source_credentials") instanceof Map<?, ?> source) {
      checkTokenServer(source);
    }
  }

  private byte[] key(String purpose) throws SQLException {
    Optional<String> inline = settings.get(Options.KEY);
    if (inline.isEmpty()) {
      String path = Login.required(settings, Options.KEY_PATH, purpose);
      return read(path, "The key file " + path);
    }
    String value = inline.get();
    return value.contains("{") || value.contains("PRIVATE KEY")
        ? value.getBytes(UTF_8)
        : read(value, "OAuthPvtKey is not a key's text, and as a path it");
  }

  private static byte[] read(String path, String subject) throws SQLException {
    try (InputStream file = Files.newInputStream(Path.of(path))) {
      return file.readNBytes(MAX_BYTES);
    } catch (IOException | InvalidPathException e) {
      throw invalid("%s cannot be read (%s).".formatted(subject, e.getClass().getSimpleName()));
    }
  }

  private PrivateKey fromP12(byte[] file) throws IOException, GeneralSecurityException {
    char[] password = settings.get(Options.P12_PASSWORD).toCharArray();
    KeyStore store = SecurityUtils.getPkcs12KeyStore();
    store.load(new ByteArrayInputStream(file), password);
    for (String alias : Collections.list(store.aliases())) {
      if (store.getKey(alias, password) instanceof PrivateKey key) {
        return key;
      }
    }
    throw new GeneralSecurityException("no private key");
  }

  private static GenericJson expect(String type, GenericJson json) throws SQLException {
    if (!type.equals(json.get("type"))) {
      throw invalid(
          "The key's \"type\" is not %s. OAuthType=0 takes a service_account, 4 an external_account, and 3 what gcloud has saved."
              .formatted(type));
    }
    return json;
  }

  private static GenericJson parse(String json) throws SQLException {
    try {
      return GsonFactory.getDefaultInstance().fromString(json, GenericJson.class);
    } catch (IOException | IllegalArgumentException e) {
      throw invalid("The key is not whole JSON in UTF-8. Use the file as Google gave it.");
    }
  }

  private static SQLException invalid(String message) {
    return SqlState.INVALID_CREDENTIALS.error(message);
  }
}

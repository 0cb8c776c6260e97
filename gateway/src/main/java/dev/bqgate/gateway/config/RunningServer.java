package dev.bqgate.gateway.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import dev.bqgate.driver.option.Option;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A server's note in its home, by which the home's owner reaches it from another process.
 *
 * @param url a driver URL on loopback
 * @param token a password for the owner that lasts until the server stops
 * @param settings a digest of each of its BigQuery settings that a client cannot change
 */
public record RunningServer(String url, String token, Map<String, String> settings) {
  private static final ObjectMapper JSON = new ObjectMapper();

  public static Optional<RunningServer> read(Home home) throws ConfigException {
    try {
      return Optional.of(JSON.readValue(Files.readString(file(home)), RunningServer.class));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new ConfigException("Cannot read " + file(home) + ".");
    }
  }

  /** What to record of a gateway's settings, or to compare with that record. */
  public static Map<String, String> digests(Settings settings) {
    Map<String, String> digests = new HashMap<>(settings.given(Option.Scope.OPERATOR));
    digests.remove(Options.HOME.key());
    digests.replaceAll((key, value) -> Hashing.sha256().hashString(value, UTF_8).toString());
    return digests;
  }

  public void write(Home home) throws ConfigException {
    home.writePrivately(file(home), JSON.valueToTree(this).toString());
  }

  public static void erase(Home home) throws ConfigException {
    try {
      Files.deleteIfExists(file(home));
    } catch (IOException e) {
      throw new ConfigException("Cannot delete " + file(home) + ": " + e, e);
    }
  }

  private static Path file(Home home) {
    return home.data().resolve("server.json");
  }

  @Override
  public String toString() {
    return url;
  }
}

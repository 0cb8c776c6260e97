package dev.bqgate.gateway.access;

import dev.bqgate.driver.bigquery.BigQueryClient;
import dev.bqgate.driver.option.Option.Scope;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Settings;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** One client for each set of credentials and endpoints, opened when a statement first needs it. */
public final class BigQueryClients implements AutoCloseable {
  private record Key(Map<String, String> identity, Optional<String> project) {}

  private final Map<Key, BigQueryClient> clients = new HashMap<>();

  /** The settings that decide as whom, and where, BigQuery is called. */
  public static Map<String, String> identityOf(Settings settings) {
    return settings.given(Scope.OPERATOR, Scope.LOCAL);
  }

  /** These must not be a client's settings, since their project is the one that pays. */
  public synchronized BigQueryClient of(Settings granted) throws SQLException {
    Key key = new Key(identityOf(granted), granted.get(Options.PROJECT_ID));
    BigQueryClient client = clients.get(key);
    if (client == null) {
      client = BigQueryClient.open(granted);
      clients.put(key, client);
    }
    return client;
  }

  @Override
  public synchronized void close() {
    clients.values().forEach(BigQueryClient::close);
    clients.clear();
  }
}

package dev.bqgate.gateway.session;

import dev.bqgate.driver.backend.Backend;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.option.Settings;
import dev.bqgate.gateway.access.BigQueryClients;
import dev.bqgate.gateway.access.Caller;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A session's connection to BigQuery, which holds its transaction. It opens on first use. */
final class BigQueryRoute {
  private final Map<String, String> account;
  private @Nullable Backend backend;
  private boolean closed;

  BigQueryRoute(Settings settings) {
    this.account = BigQueryClients.identityOf(settings);
  }

  /** The connection as one statement's caller may use it. */
  Backend as(Caller caller) {
    return new GuardedBigQuery(this, caller);
  }

  synchronized Backend open(Caller caller) throws SQLException {
    if (closed) {
      throw SqlState.CONNECTION_CLOSED.error("The connection is closed.");
    }
    requireSameAccount(caller);
    if (backend == null) {
      backend = caller.newBigQueryBackend();
    }
    return backend;
  }

  /** Empty until a statement has needed BigQuery. */
  synchronized Optional<Backend> opened() {
    return Optional.ofNullable(backend);
  }

  void requireSameAccount(Caller caller) throws SQLException {
    if (!account.equals(BigQueryClients.identityOf(caller.settings()))) {
      throw SqlState.CONNECTION_CLOSED.error(
          "The BigQuery account of the user " + caller.name() + " has changed. Connect again.");
    }
  }

  void close() throws SQLException {
    Backend open;
    synchronized (this) {
      closed = true;
      open = backend;
    }
    if (open != null) {
      open.close();
    }
  }
}

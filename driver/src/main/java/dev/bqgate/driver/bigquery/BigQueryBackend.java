package dev.bqgate.driver.bigquery;

import dev.bqgate.driver.backend.Backend;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Catalog;
import dev.bqgate.driver.backend.Description;
import dev.bqgate.driver.backend.Identity;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.Results;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.bigquery.catalog.BigQueryCatalog;
import dev.bqgate.driver.bigquery.query.Namespace;
import dev.bqgate.driver.bigquery.query.Statements;
import dev.bqgate.driver.option.Settings;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** One connection to BigQuery. */
public final class BigQueryBackend implements Backend {
  private final BigQueryClient client;
  private final Statements statements;
  private final Runnable afterClose;
  private final AtomicBoolean closed = new AtomicBoolean();

  BigQueryBackend(BigQueryClient client, Runnable afterClose) {
    this.client = client;
    this.afterClose = afterClose;
    statements = new Statements(client.account(), client.settings());
  }

  /** A direct connection. It sends no request until it is used. */
  public static BigQueryBackend connect(Settings settings) throws SQLException {
    return SharedClients.connect(settings);
  }

  @Override
  public Results execute(Request request, Cancellation cancellation) throws SQLException {
    return statements().execute(request, cancellation);
  }

  @Override
  public long[] executeBatch(Request request, List<List<Parameter>> sets, Cancellation cancellation)
      throws SQLException {
    return statements().executeBatch(request, sets, cancellation);
  }

  @Override
  public Description describe(Request request) throws SQLException {
    return statements().describe(request);
  }

  @Override
  public String nativeSql(Request request) throws SQLException {
    return statements().nativeSql(request);
  }

  @Override
  public Catalog catalog() {
    return new BigQueryCatalog(client.account(), client.settings(), client.principal().rateLimit());
  }

  @Override
  public Identity identity() {
    Namespace namespace = client.namespace();
    return new Identity(client.principal().name(), namespace.project(), namespace.dataset());
  }

  @Override
  public void commit() throws SQLException {
    statements().commit();
  }

  @Override
  public void rollback() throws SQLException {
    statements().rollback();
  }

  /** Sends nothing: no socket belongs to this connection, so there is none that could be stale. */
  @Override
  public void ping() throws SQLException {
    if (closed.get()) {
      throw SqlState.CONNECTION_CLOSED.error("The connection is closed.");
    }
  }

  @Override
  public void close() throws SQLException {
    if (closed.compareAndSet(false, true)) {
      try {
        statements.close();
      } finally {
        afterClose.run();
      }
    }
  }

  private Statements statements() throws SQLException {
    ping();
    return statements;
  }
}

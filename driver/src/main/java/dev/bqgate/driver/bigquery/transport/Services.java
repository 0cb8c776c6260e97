package dev.bqgate.driver.bigquery.transport;

import dev.bqgate.driver.option.Settings;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Google's services as one account reaches them. Thread-safe. */
public final class Services implements AutoCloseable {
  private final Endpoints endpoints;
  private final Network network;
  private final Authorization authorization;
  private final Rest rest;
  private @Nullable Grpc grpc;

  public Services(
      Endpoints endpoints,
      Network network,
      HttpPool pool,
      Authorization authorization,
      Settings settings)
      throws SQLException {
    this.endpoints = endpoints;
    this.network = network;
    this.authorization = authorization;
    rest = new Rest(pool.apiTransport(), endpoints, authorization, new Retries(settings), settings);
  }

  public Endpoints endpoints() {
    return endpoints;
  }

  public Rest rest() {
    return rest;
  }

  public synchronized Grpc grpc() {
    if (grpc == null) {
      grpc = new Grpc(endpoints, network, authorization);
    }
    return grpc;
  }

  @Override
  public synchronized void close() {
    if (grpc != null) {
      grpc.close();
    }
  }
}

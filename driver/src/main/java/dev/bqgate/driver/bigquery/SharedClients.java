package dev.bqgate.driver.bigquery;

import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.option.Option.Scope;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Settings;
import java.io.File;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets direct connections with the same credentials and addresses share one client, so that only
 * the first pays for a token and a handshake.
 */
final class SharedClients {
  /** Long enough for tools that reconnect for each query, and for a late cancel to be sent. */
  private static final int IDLE_SECONDS = 60;

  private static final Map<List<Object>, Shared> CLIENTS = new HashMap<>();

  private SharedClients() {}

  static BigQueryBackend connect(Settings settings) throws SQLException {
    List<Object> key = key(settings);
    Shared shared;
    synchronized (CLIENTS) {
      shared = CLIENTS.computeIfAbsent(key, unused -> new Shared());
      shared.users++;
    }
    try {
      return new BigQueryBackend(shared.client(settings).with(settings), () -> leave(key, shared));
    } catch (SQLException | RuntimeException e) {
      leave(key, shared);
      throw e;
    }
  }

  private static void leave(List<Object> key, Shared shared) {
    synchronized (CLIENTS) {
      if (--shared.users == 0) {
        shared.expiry.cancel(false);
        shared.expiry =
            new CompletableFuture<Boolean>()
                .completeOnTimeout(true, IDLE_SECONDS, TimeUnit.SECONDS);
        var unused =
            shared.expiry.thenRun(() -> Background.execute(() -> closeIfIdle(key, shared)));
      }
    }
  }

  private static void closeIfIdle(List<Object> key, Shared shared) {
    synchronized (CLIENTS) {
      if (shared.users > 0 || !CLIENTS.remove(key, shared)) {
        return;
      }
    }
    shared.close();
  }

  /**
   * Files count by their dates too, so that a replaced key takes effect with the next connection.
   */
  private static List<Object> key(Settings settings) {
    List<Long> fileDates =
        Stream.of(Options.KEY_PATH, Options.KEY, Options.TRUST_STORE)
            .flatMap(option -> settings.get(option).stream())
            .map(path -> new File(path).lastModified())
            .toList();
    return List.of(
        settings.get(Options.PROJECT_ID), settings.given(Scope.OPERATOR, Scope.LOCAL), fileDates);
  }

  private static final class Shared {
    private int users;
    private CompletableFuture<Boolean> expiry = new CompletableFuture<>();
    private @Nullable BigQueryClient client;

    /** Outside the lock of all clients, since a browser login takes minutes. */
    synchronized BigQueryClient client(Settings settings) throws SQLException {
      if (client == null) {
        client = BigQueryClient.open(settings);
      }
      return client;
    }

    synchronized void close() {
      if (client != null) {
        client.close();
      }
    }
  }
}

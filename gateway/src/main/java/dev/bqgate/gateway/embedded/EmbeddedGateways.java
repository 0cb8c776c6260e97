package dev.bqgate.gateway.embedded;

import dev.bqgate.driver.EmbeddedGateway;
import dev.bqgate.driver.backend.Backend;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.option.Option.Scope;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Settings;
import dev.bqgate.driver.remote.RemoteBackend;
import dev.bqgate.gateway.Gateway;
import dev.bqgate.gateway.access.User;
import dev.bqgate.gateway.config.Home;
import dev.bqgate.gateway.config.RunningServer;
import dev.bqgate.gateway.session.Session;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/**
 * Gives embedded connections their gateway. Those to one home share it, and the last to close shuts
 * it down. If a server has the home open, they connect to that server instead.
 */
public final class EmbeddedGateways implements EmbeddedGateway {
  private static final Map<Path, Shared> OPEN = new HashMap<>();

  private static final class Shared {
    final Gateway gateway;
    int sessions;

    Shared(Gateway gateway) {
      this.gateway = gateway;
    }
  }

  @Override
  public Backend open(Settings settings) throws SQLException {
    Home home = Home.at(settings.get(Options.HOME).map(Home::path).orElse(Home.defaultDirectory()));
    Gateway gateway;
    try {
      gateway = acquire(home, settings);
    } catch (SQLException e) {
      if (!SqlState.IN_USE.matches(e)) {
        throw e;
      }
      return connect(RunningServer.read(home).orElseThrow(() -> e), settings);
    }
    try {
      Session session = gateway.openOwnerSession(settings);
      session.afterClose(() -> release(home));
      return session;
    } catch (SQLException | RuntimeException e) {
      release(home);
      throw e;
    }
  }

  /** The first connection's settings serve the gateway's own work, such as crash recovery. */
  private static synchronized Gateway acquire(Home home, Settings settings) throws SQLException {
    Shared shared = OPEN.get(home.directory());
    if (shared == null) {
      shared = new Shared(Gateway.open(home.directory(), settings));
      OPEN.put(home.directory(), shared);
    }
    shared.sessions++;
    return shared.gateway;
  }

  private static synchronized void release(Home home) throws SQLException {
    Shared shared = OPEN.get(home.directory());
    if (shared != null && --shared.sessions == 0) {
      OPEN.remove(home.directory());
      shared.gateway.close();
    }
  }

  private static Backend connect(RunningServer server, Settings settings) throws SQLException {
    for (Map.Entry<String, String> wanted : RunningServer.digests(settings).entrySet()) {
      if (!wanted.getValue().equals(server.settings().get(wanted.getKey()))) {
        throw SqlState.IN_USE.error(
            ("A gateway is running on this home with another %s. Leave the BigQuery settings out"
                    + " to use that gateway's, or use another home.")
                .formatted(wanted.getKey()));
      }
    }
    return RemoteBackend.open(
        Settings.parse(server.url())
            .with(settings.given(Scope.SESSION))
            .with(Options.USER, User.ADMIN)
            .with(Options.PASSWORD, server.token()));
  }
}

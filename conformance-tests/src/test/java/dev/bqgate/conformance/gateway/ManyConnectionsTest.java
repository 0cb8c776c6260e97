package dev.bqgate.conformance.gateway;

import static dev.bqgate.conformance.gateway.TeamGateway.PATIENCE;
import static dev.bqgate.conformance.gateway.TeamGateway.assertFails;
import static dev.bqgate.conformance.gateway.TeamGateway.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.gateway.access.PasswordHash;
import dev.bqgate.gateway.access.UsersFile;
import dev.bqgate.gateway.config.Home;
import dev.bqgate.sandbox.Sandbox;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A real server process with a small heap, under many clients at once. */
@Tag("heavy")
class ManyConnectionsTest {
  private static final int CONNECTIONS = 200;
  private static final int ROWS = 30_000;

  private final CyclicBarrier allConnected = new CyclicBarrier(CONNECTIONS);

  @Test
  void twoHundredConnectionsGetTheirOwnRowsAndLeaveNothingBehind() throws Exception {
    Sandbox sandbox = Shared.sandbox();
    sandbox.execute(
        "CREATE SCHEMA crowd; CREATE TABLE crowd.t AS SELECT n, REPEAT('x', 100) AS pad"
            + " FROM UNNEST(GENERATE_ARRAY(1, %d)) n".formatted(ROWS));
    Home home = TeamGateway.configured("");
    new UsersFile(home)
        .add("ana", PasswordHash.of(TeamGateway.passwordOf("ana")), Map.of("role", "writer"));
    String folder = home.directory().toString();
    List<String> jvm =
        List.of("-Xmx512m", "-XX:+ExitOnOutOfMemoryError", "-XX:TieredStopAtLevel=1");
    try (Child server =
        Command.bqgate(
                jvm, "serve", "--home", folder, "--port", "0", "--bigquery", sandbox.jdbcUrl())
            .start()) {
      int port = URI.create(server.awaitLine("driver: jdbc:")).getPort();
      try (Connection first = TeamGateway.connect(Client.DRIVER.url(port), "ana")) {
        Sql.rows(first, "CALL bqgate.import_table('crowd.t', 'local.t', where => 'n <= 1000')");
      }

      List<Future<Void>> clients = new ArrayList<>();
      for (int i = 1; i <= CONNECTIONS; i++) {
        int number = i;
        clients.add(
            inBackground(() -> work(List.of(Client.values()).get(number % 3).url(port), number)));
      }
      for (Future<Void> client : clients) {
        client.get();
      }

      URI metrics = URI.create("http://127.0.0.1:" + port + "/metrics");
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(TeamGateway.send(HttpRequest.newBuilder(metrics)).body())
                      .contains("bqgate_connections 0.0", "bqgate_running_statements 0.0"));
      assertThat(liveObjects(server))
          .contains("dev.bqgate.gateway.Gateway")
          .doesNotContain("session.Session\n", "session.RunningStatement\n", "batch.Batch\n");
      server.signal("TERM");
      assertThat(server.await().err()).doesNotContain("OutOfMemory", "SEVERE", "ERROR");
    }
  }

  private Void work(String url, int own) throws Exception {
    boolean ansi = own % 5 == 0;
    try (Connection connection =
            TeamGateway.connect(url, "ana", "QueryDialect", ansi ? "ANSI" : "SQL");
        Statement statement = connection.createStatement()) {
      allConnected.await(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      assertThat(Sql.value(connection, "SELECT n FROM crowd.t WHERE n = ?", own))
          .isEqualTo("" + own);
      assertThat(Sql.value(connection, "SELECT COUNT(*) FROM local.t WHERE n <= " + own))
          .isEqualTo("" + own);
      assertFails(() -> Sql.rows(connection, "SELECT * FROM crowd.missing"), "42S02");

      // Together these results are larger than the heap. Most are dropped unfinished.
      ResultSet rows = statement.executeQuery("SELECT n, pad, " + own + " AS own FROM crowd.t");
      if (own % 4 == 0) {
        assertThat(checksum(rows, own)).isEqualTo((long) ROWS * (ROWS + 1) / 2);
      } else {
        assertThat(rows.next()).isTrue();
        assertThat(rows.getInt(3)).isEqualTo(own);
      }
    }
    return null;
  }

  private static long checksum(ResultSet rows, int own) throws SQLException {
    long sum = 0;
    while (rows.next()) {
      sum += rows.getInt(3) == own && rows.getString(2).length() == 100 ? rows.getLong(1) : 0;
    }
    return sum;
  }

  private static String liveObjects(Child server) throws Exception {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    return Command.of(jcmd, "" + server.process().pid(), "GC.class_histogram").run().success();
  }
}

package dev.bqgate.conformance.importing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.Postgres;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.driver.backend.Background;
import dev.bqgate.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Kills a real gateway while it imports in every mode into H2 and PostgreSQL at once. The property
 * {@code bqgate.kills} says how often.
 */
@Tag("heavy")
class KilledImportsTest {
  private static final int KILLS = Integer.getInteger("bqgate.kills", 3);
  private static final int ROWS_A_ROUND = 300;
  private static final List<String> MODES =
      List.of(
          "incremental_columns => 'round'",
          "incremental => 'appends'",
          "mode => 'upsert', key_columns => 'id', incremental_columns => 'round', lookback => 1",
          "mode => 'replace'",
          "mode => 'replace_on_new_data', export_to_gcs => true, gcs_bucket => 'sandbox', gcs_path_prefix => 'killed/'");

  private final Sandbox sandbox = Shared.sandbox();
  private final String source = Shared.newDataset() + ".events";
  private final Random random = new Random(11);

  /** The call for each target. */
  private final Map<String, String> calls = new LinkedHashMap<>();

  @Test
  void everyTargetHoldsWholeRunsAndARerunCompletesIt() throws Exception {
    Path home = ImportFixture.newHome(Postgres.shared().newDatabase());
    sandbox.execute("CREATE TABLE " + source + " (id INT64, round INT64)");
    for (String database : List.of("local", "db")) {
      for (String mode : MODES) {
        String target = database + ".t" + calls.size();
        calls.put(
            target, "CALL bqgate.import_table('%s', '%s', %s)".formatted(source, target, mode));
      }
    }
    long interrupted = 0;
    for (int round = 0; round <= KILLS; round++) {
      try (Child gateway =
          Command.bqgate(
                  "serve",
                  "--port",
                  "0",
                  "--home",
                  home.toString(),
                  "--bigquery",
                  sandbox.jdbcUrl())
              .start()) {
        String url = gateway.awaitLine("driver: ").strip();
        Properties login = new Properties();
        login.setProperty("user", "admin");
        login.setProperty("password", Files.readString(home.resolve("admin.password")).strip());
        try (Connection connection = DriverManager.getConnection(url, login)) {
          interrupted = recoverAndCheck(connection, round);
        }
        if (round < KILLS) {
          addRows(round);
          killDuringImports(gateway, url, login);
        }
      }
    }
    System.out.printf("%d kills interrupted %d imports%n", KILLS, interrupted);
    assertThat(interrupted).isPositive();
  }

  /** Half of them tie with the last round's on the cursor. */
  private void addRows(int round) {
    sandbox.execute(
        "INSERT %s SELECT n, %d + MOD(n, 2) FROM UNNEST(GENERATE_ARRAY(%d, %d)) n"
            .formatted(source, round, round * ROWS_A_ROUND + 1, (round + 1) * ROWS_A_ROUND));
  }

  /** The first import to end, or a later one, sets off the kill. The others are anywhere then. */
  private void killDuringImports(Child gateway, String url, Properties login) throws Exception {
    CountDownLatch ended = new CountDownLatch(1 + random.nextInt(calls.size() / 2));

    for (String call : calls.values()) {
      var unused =
          Background.start(
                  () -> {
                    try (Connection connection = DriverManager.getConnection(url, login)) {
                      return Sql.row(connection, call);
                    }
                  })
              .whenComplete((row, failure) -> ended.countDown());
    }
    ended.await();
    gateway.close();
  }

  /** Gives the number of runs that kills have interrupted. */
  private long recoverAndCheck(Connection gateway, long round) throws SQLException {
    List<String> errors =
        Sql.column(gateway, "SELECT error FROM bqgate.runs WHERE status <> 'succeeded'");
    assertThat(errors).allMatch(error -> error != null && error.startsWith("The gateway stopped"));
    for (Map.Entry<String, String> call : calls.entrySet()) {
      String summary = "SELECT COUNT(*), COUNT(DISTINCT id) FROM " + call.getKey();
      if (round > 0) {
        assertThat(Sql.rows(gateway, summary).get(0))
            .as(call.getValue())
            .isIn(distinct(round - 1), distinct(round));
      }
      Sql.row(gateway, call.getValue());
      assertThat(Sql.rows(gateway, summary).get(0)).as(call.getValue()).isEqualTo(distinct(round));
    }
    Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> sandbox.objects().list("sandbox", "killed/").isEmpty());
    return errors.size();
  }

  private static List<String> distinct(long rounds) {
    return Collections.nCopies(2, Long.toString(rounds * ROWS_A_ROUND));
  }
}

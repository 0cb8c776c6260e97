package dev.bqgate.conformance.importing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.Postgres;
import dev.bqgate.conformance.support.Scratch;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.driver.backend.Background;
import dev.bqgate.sandbox.Sandbox;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Limit;
import dev.bqgate.sandbox.fault.Scenario;
import java.io.IOException;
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
import java.util.Random;
import java.util.concurrent.CompletableFuture;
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
      try (Child gateway = serve(home)) {
        String url = urlOf(gateway, home);
        try (Connection connection = DriverManager.getConnection(url)) {
          interrupted = recoverAndCheck(connection, round);
        }
        if (round < KILLS) {
          addRows(round);
          killDuringImports(gateway, url);
        }
      }
    }
    System.out.printf("%d kills interrupted %d imports%n", KILLS, interrupted);
    assertThat(interrupted).isPositive();
  }

  @Test
  void localOpensAgainAfterAKillWithRowsStagedForAnUpsert() throws Exception {
    Path home = Scratch.folder();
    sandbox.execute(
        "CREATE TABLE " + source + " AS SELECT id FROM UNNEST(GENERATE_ARRAY(1, 5000)) id");
    String upsert = "CALL bqgate.import_table('" + source + "', 'local.t', 'upsert', 'id')";
    try (Scenario scenario = sandbox.scenario();
        Child gateway = serve(home);
        Connection watcher = DriverManager.getConnection(urlOf(gateway, home))) {
      scenario.limit(Limit.ROWS_PER_MESSAGE, 1000).once(Call.READ_ROWS).holdStream(3000);
      var unused = start(urlOf(gateway, home), upsert);
      Awaitility.await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> Sql.column(watcher, "SELECT rows_read FROM bqgate.runs").contains("3000"));
      // Any commit writes the staged rows to the file too.
      Sql.row(watcher, "CALL bqgate.import_query('SELECT 1 AS id', 'local.other')");
    }

    try (Connection gateway = DriverManager.getConnection(Shared.embeddedUrl(home))) {
      Sql.row(gateway, upsert);
      assertThat(Sql.value(gateway, "SELECT COUNT(*) FROM local.t")).isEqualTo("5000");
    }
  }

  private Child serve(Path home) throws IOException {
    return Command.bqgate(
            "serve", "--port", "0", "--home", home.toString(), "--bigquery", sandbox.jdbcUrl())
        .start();
  }

  private static String urlOf(Child gateway, Path home) throws IOException {
    String url = gateway.awaitLine("driver: ").strip();
    return url + ";user=admin;password=" + Files.readString(home.resolve("admin.password")).strip();
  }

  private static CompletableFuture<Map<String, String>> start(String url, String call) {
    return Background.start(
        () -> {
          try (Connection connection = DriverManager.getConnection(url)) {
            return Sql.row(connection, call);
          }
        });
  }

  /** Half of them tie with the last round's on the cursor. */
  private void addRows(int round) {
    sandbox.execute(
        "INSERT %s SELECT n, %d + MOD(n, 2) FROM UNNEST(GENERATE_ARRAY(%d, %d)) n"
            .formatted(source, round, round * ROWS_A_ROUND + 1, (round + 1) * ROWS_A_ROUND));
  }

  /** The first import to end, or a later one, sets off the kill. The others are anywhere then. */
  private void killDuringImports(Child gateway, String url) throws Exception {
    CountDownLatch ended = new CountDownLatch(1 + random.nextInt(calls.size() / 2));

    for (String call : calls.values()) {
      var unused = start(url, call).whenComplete((row, failure) -> ended.countDown());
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

package dev.bqgate.conformance.importing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.Postgres;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.sandbox.Sandbox;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("heavy")
class LargeImportTest {
  private final Sandbox sandbox = Shared.sandbox();
  private final String source = Shared.newDataset() + ".big";

  /** Every row ties on the cursor, so the watermark has to remember all of them too. */
  @Test
  void tenMillionRowsReachPostgresInASmallHeap() throws Exception {
    String database = Postgres.shared().newDatabase();
    Path home = ImportFixture.newHome(database);
    sandbox.execute(
        """
        CREATE TABLE %s AS
        SELECT a * 10000 + b AS id, CONCAT('row ', CAST(b AS STRING)) AS note, DATE '2026-07-01' AS day
        FROM UNNEST(GENERATE_ARRAY(0, 999)) a, UNNEST(GENERATE_ARRAY(1, 10000)) b"""
            .formatted(source));
    String call =
        "CALL bqgate.import_table('" + source + "', 'db.big', incremental_columns => 'day')";
    Command query =
        Command.bqgate(
            List.of("-Xmx256m"),
            "query",
            call,
            "--format",
            "json",
            "--home",
            home.toString(),
            "--bigquery",
            sandbox.jdbcUrl());

    assertThat(query.run().success()).contains("\"rows_written\":10000000");
    sandbox.execute("INSERT " + source + " VALUES (10000001, 'late', DATE '2026-07-01')");
    assertThat(query.run().success()).contains("\"rows_written\":1,");

    sandbox.execute("DROP TABLE " + source);
    try (Connection postgres = DriverManager.getConnection(database)) {
      assertThat(Sql.rows(postgres, "SELECT COUNT(*), SUM(id) FROM big"))
          .containsExactly(List.of("10000001", Long.toString(10_000_001L * 10_000_002 / 2)));
    }
  }
}

package dev.bqgate.conformance.importing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.Postgres;
import dev.bqgate.conformance.support.Scratch;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.conformance.support.Tpch;
import dev.bqgate.sandbox.Sandbox;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Request;
import dev.bqgate.sandbox.fault.Scenario;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("heavy")
class LargeImportTest {
  private final Sandbox sandbox = Shared.sandbox();
  private final String source = Shared.newDataset() + ".big";

  @Test
  void lineItemsReachH2ThroughSeveralStreamsUnchanged() throws Exception {
    Iterable<List<Object>> items = Tpch.rows(TpchTable.LINE_ITEM, 0.1);
    sandbox.createTable(source, Tpch.fields(TpchTable.LINE_ITEM));
    sandbox.insertRows(source, items);
    long expected = 0;
    for (List<Object> item : items) {
      expected +=
          checksum(
              item.stream()
                  .map(
                      value ->
                          value instanceof BigDecimal money
                              ? money.stripTrailingZeros().toPlainString()
                              : value.toString())
                  .toList());
    }

    try (Scenario scenario = sandbox.scenario();
        Connection gateway = DriverManager.getConnection(Shared.embeddedUrl(Scratch.folder()))) {
      assertThat(Sql.row(gateway, "CALL bqgate.import_table(?, 'local.lineitem')", source))
          .containsEntry("rows_written", "600572");
      assertThat(scenario.requests(Call.READ_ROWS).stream().map(Request::path).distinct())
          .hasSizeGreaterThan(1);

      long actual = 0;
      try (ResultSet rows =
          gateway.createStatement().executeQuery("SELECT * FROM local.lineitem")) {
        while (rows.next()) {
          List<String> cells = new ArrayList<>();
          for (int i = 1; i <= 16; i++) {
            cells.add(rows.getString(i));
          }
          actual += checksum(cells);
        }
      }
      assertThat(actual).isEqualTo(expected);
    }
  }

  private static long checksum(List<String> cells) {
    return Hashing.murmur3_128().hashUnencodedChars(String.join("|", cells)).asLong();
  }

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

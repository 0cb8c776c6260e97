package dev.bqgate.conformance.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Gate;
import dev.bqgate.sandbox.fault.Limit;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(names = {"H2", "POSTGRESQL"})
class IncrementalTest extends ImportFixture {
  private static final String CURSOR = "incremental_columns => 'updated, id'";

  IncrementalTest(Database database) {
    super(database);
  }

  @BeforeEach
  void createSource() {
    bigQuery("CREATE TABLE $source (id INT64, updated TIMESTAMP)");
  }

  private void insert(int id, String time) {
    String value = time == null ? "NULL" : "TIMESTAMP '2026-07-01 " + time + "+00'";
    bigQuery("INSERT $source VALUES (" + id + ", " + value + ")");
  }

  private String watermark() throws SQLException {
    return Sql.value(gateway, "SELECT watermark FROM bqgate.watermarks WHERE target = ?", target);
  }

  @Test
  void aRowThatTiesWithTheWatermarkArrivesOnce() throws SQLException {
    insert(5, "10:00:00");
    importTable(CURSOR);
    insert(2, "10:00:00");
    insert(5, "10:00:00");

    assertThat(importTable(CURSOR)).containsEntry("rows_written", "2");
    assertThat(targetRows("id")).containsExactly("2", "5", "5");
  }

  @Test
  void anUpsertFollowsAValueThatChangesBackUnderTheSameCursor() throws SQLException {
    insert(1, "10:00:00");
    bigQuery("ALTER TABLE $source ADD COLUMN state STRING");
    for (String state : List.of("open", "closed", "open")) {
      bigQuery("UPDATE $source SET state = '" + state + "' WHERE TRUE");
      importTable(CURSOR + ", mode => 'upsert', key_columns => 'id'");

      assertThat(targetRows("state")).containsExactly(state);
    }
  }

  @Test
  void theWatermarkKeepsItsMicrosecondsAndIsPushedToTheRead() throws SQLException {
    insert(1, "07:00:00");
    insert(2, "08:00:00.722431");
    importTable(CURSOR);
    scenario.clearLog();

    assertThat(importTable(CURSOR))
        .containsEntry("rows_read", "1")
        .containsEntry("rows_written", "0");
    assertThat(watermark()).isEqualTo("2026-07-01 08:00:00.722431, 2");
    assertThat(scenario.requests(Call.CREATE_READ_SESSION).get(0).body())
        .contains("08:00:00.722431");
    assertThat(scenario.queries()).isEmpty();
  }

  @Test
  void theLookbackBringsALateRowOnceAndTheWatermarkStays() throws SQLException {
    String arguments = CURSOR + ", lookback => '30 minutes'";
    insert(1, "11:45:00");
    insert(2, "12:00:00");
    importTable(arguments);
    insert(3, "11:50:00");

    assertThat(importTable(arguments)).containsEntry("rows_written", "1");
    assertThat(importTable(arguments)).containsEntry("rows_written", "0");
    assertThat(targetRows("id")).containsExactly("1", "2", "3");
    assertThat(watermark()).isEqualTo("2026-07-01 12:00:00, 2");
  }

  @Test
  void aRejectedRowKeepsTheWatermarkFromPassingIt() throws SQLException {
    onTarget(
        "CREATE TABLE $target (`id` BIGINT, `updated` TIMESTAMP(6) WITH TIME ZONE)",
        "ALTER TABLE $target ADD CONSTRAINT no_" + name + " CHECK (`id` <> 60)");
    bigQuery("INSERT $source SELECT n, TIMESTAMP_SECONDS(n) FROM UNNEST(GENERATE_ARRAY(1, 100)) n");

    assertThatThrownBy(() -> importTable(CURSOR))
        .isInstanceOf(SQLIntegrityConstraintViolationException.class);
    assertThat(targetRows("id")).isEmpty();

    onTarget("ALTER TABLE $target DROP CONSTRAINT no_" + name);
    importTable(CURSOR);
    assertThat(targetRows("id")).hasSize(100).doesNotHaveDuplicates();
  }

  @Test
  void aRowThatCommitsDuringARunComesWithTheNext() throws SQLException {
    insert(1, "10:00:00");
    scenario.once(Call.READ_ROWS).run(() -> insert(2, "10:00:01"));
    assertThat(importTable(CURSOR)).containsEntry("watermark", "2026-07-01 10:00:00, 1");

    importTable(CURSOR);
    assertThat(targetRows("id")).containsExactly("1", "2");
  }

  @Test
  void rowsWithoutACursorArriveOnceAndAreReported() throws SQLException {
    bigQuery(
        "INSERT $source SELECT n, IF(n > 3, TIMESTAMP_SECONDS(n), NULL) FROM UNNEST(GENERATE_ARRAY(1, 10)) n");
    assertThat(importTable(CURSOR)).containsEntry("rows_written", "10");
    insert(11, null);

    assertThat(importTable(CURSOR).get("notes")).contains("no value in updated: 1");
    assertThat(targetRows("id")).hasSize(11).doesNotHaveDuplicates();
  }

  @Test
  void resettingMovesOrForgetsThePosition() throws SQLException {
    insert(1, "10:00:00");
    insert(2, "11:00:00");
    reset("position => '2026-07-01 10:00:00'");
    importTable(CURSOR);
    assertThat(targetRows("id")).containsExactly("2");

    assertThatThrownBy(() -> reset("position => 'noon'"))
        .hasMessageContaining("not a valid TIMESTAMP");
    assertThat(reset("position => '2026-07-01 10:30:00'"))
        .containsEntry("old_watermark", "2026-07-01 11:00:00, 2");
    assertThat(watermark()).isEqualTo("2026-07-01 10:30:00");
    assertThat(importTable(CURSOR)).containsEntry("rows_written", "1");

    reset("");
    assertThat(importTable(CURSOR)).containsEntry("rows_written", "2");
  }

  @Test
  void anotherCursorOrFilterDoesNotInheritThePosition() throws SQLException {
    insert(1, "10:00:00");
    importTable(CURSOR);

    assertThatThrownBy(() -> importTable("incremental_columns => 'id'"))
        .hasMessageContainingAll("(updated TIMESTAMP, id INT64)", "reset_watermark");
    assertThatThrownBy(() -> importTable(CURSOR + ", where => 'id > 0'"))
        .hasMessageContaining("another source or filter");
    assertThat(importTable(CURSOR + ", where => 'id > 0', watermark_name => 'second'"))
        .containsEntry("rows_written", "1");
  }

  @Test
  void aSourceThatWasCreatedAnewNeedsADecision() throws SQLException {
    insert(1, "10:00:00");
    importTable(CURSOR);
    bigQuery("CREATE OR REPLACE TABLE $source AS SELECT * FROM $source");
    insert(2, "11:00:00");
    assertThatThrownBy(() -> importTable(CURSOR)).hasMessageContaining("has been created anew");

    reset("keep_position => true");
    importTable(CURSOR);
    bigQuery("CREATE OR REPLACE TABLE $source AS SELECT * FROM $source");
    importTable(CURSOR + ", allow_recreated_source => true");
    assertThat(targetRows("id")).containsExactly("1", "2");
  }

  @Test
  void aDroppedTargetIsFilledAgainAndARecreatedOneNeedsADecision() throws SQLException {
    insert(1, "10:00:00");
    insert(2, "11:00:00");
    importTable(CURSOR);
    onTarget("DROP TABLE $target");

    assertThat(importTable(CURSOR).get("notes")).contains("had been dropped");
    assertThat(targetRows("id")).containsExactly("1", "2");

    onTarget(
        "DROP TABLE $target",
        "CREATE TABLE $target (`id` BIGINT, `updated` TIMESTAMP(6) WITH TIME ZONE)",
        "INSERT INTO $target VALUES (9, NULL)");
    assertThatThrownBy(() -> importTable(CURSOR))
        .hasMessageContaining("target has been replaced or created anew");
  }

  @Test
  void replacingTheTargetOutdatesItsWatermark() throws SQLException {
    insert(1, "10:00:00");
    importTable(CURSOR);
    insert(2, "11:00:00");
    importTable("mode => 'replace'");

    assertThatThrownBy(() -> importTable(CURSOR)).hasMessageContaining("target has been replaced");
  }

  @Test
  void aGatewayWithAnotherHomeSharesTheWatermarkAndCannotDoubleRows() throws Exception {
    insert(1, "10:00:00");
    importTable(CURSOR);
    insert(2, "11:00:00");
    Gate gate = scenario.once(Call.CREATE_READ_SESSION).hold();
    var slower = startImport(CURSOR);
    gate.awaitArrival();

    try (Connection other =
        DriverManager.getConnection(Shared.embeddedUrl(newHome(databaseUrl())))) {
      assertThat(Sql.row(other, importCall(CURSOR))).containsEntry("rows_written", "1");
    }
    gate.release();

    assertThatThrownBy(slower::join).hasMessageContaining("Another run moved the watermark");
    assertThat(targetRows("id")).containsExactly("1", "2");
  }

  /** Sources grow, with ties, twins and late rows, while runs meet faults on both sides. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void theTargetEndsEqualToTheSource(long seed) throws SQLException {
    Random random = new Random(seed);
    int lateness = seed == 1 ? 0 : 3;
    String arguments = CURSOR + (lateness == 0 ? "" : ", lookback => '3s'");
    scenario.limit(Limit.ROWS_PER_STREAM, 4).limit(Limit.ROWS_PER_MESSAGE, 2);
    importTable(arguments);
    List<String> ids = new ArrayList<>();
    int failures = 0;
    long now = 100;
    for (int step = 0; step < 16; step++) {
      now += random.nextInt(3);
      List<String> rows = new ArrayList<>();
      for (int i = random.nextInt(8); i >= 0; i--) {
        long second = now - random.nextInt(lateness + 1);
        boolean hasCursor = random.nextInt(8) > 0;
        long id = (hasCursor ? second * 10 : 0) + random.nextInt(3);
        ids.add(Long.toString(id));
        rows.add(
            "(" + id + ", " + (hasCursor ? "TIMESTAMP_SECONDS(" + second + ")" : "NULL") + ")");
      }
      String insert = "INSERT $source VALUES " + String.join(", ", rows);
      boolean duringRun = step % 4 == 3;
      if (duringRun) {
        scenario.once(Call.CREATE_READ_SESSION).runAfterWork(() -> bigQuery(insert));
      } else {
        bigQuery(insert);
      }
      boolean rejecting = !duringRun && injectFault(random, ids.get(ids.size() - 1));
      try {
        importTable(arguments);
      } catch (SQLException e) {
        failures++;
      }
      scenario.clearFaults();
      if (rejecting) {
        onTarget("ALTER TABLE $target DROP CONSTRAINT no_" + name);
      }
    }
    importTable(arguments);

    assertThat(failures).isPositive();
    assertThat(targetRows("id")).containsExactlyInAnyOrderElementsOf(ids);
  }

  /** Returns whether the fault is a constraint on the target. */
  private boolean injectFault(Random random, String newestId) throws SQLException {
    switch (random.nextInt(6)) {
      case 0 -> scenario.times(2, Call.READ_ROWS).dropStream(2);
      case 1 -> scenario.always(Call.READ_ROWS).skipping(random.nextInt(2)).fail(400, "invalid");
      case 2 -> scenario.once(Call.CREATE_READ_SESSION).loseReply();
      case 3 -> scenario.once(Call.TABLES_GET).fail(503, "backendError");
      case 4 -> {
        String unchecked = database == Database.H2 ? " NOCHECK" : " NOT VALID";
        onTarget(
            "ALTER TABLE $target ADD CONSTRAINT no_%s CHECK (`id` <> %s)%s"
                .formatted(name, newestId, unchecked));
        return true;
      }
      default -> {}
    }
    return false;
  }
}

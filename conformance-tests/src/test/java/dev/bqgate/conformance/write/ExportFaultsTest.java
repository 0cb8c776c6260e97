package dev.bqgate.conformance.write;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Rule;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportFaultsTest extends WriteFixture {
  private static final String TABLES = "source => '$source', target => '$.t'";

  /** Some 12 MB that do not compress, so that an upload has two chunks. */
  private static final String LARGE =
      "SELECT X AS id, RAWTOHEX(SECURE_RAND(2000)) AS noise, %s AS n FROM SYSTEM_RANGE(1, 6000)";

  @ParameterizedTest
  @EnumSource(
      names = {
        "TABLES_INSERT",
        "JOBS_UPLOAD",
        "JOBS_UPLOAD_CHUNK",
        "JOBS_INSERT",
        "JOBS_GET",
        "TABLES_DELETE"
      })
  void aLostReplyRunsNothingTwice(Call call) throws Exception {
    local("CREATE TABLE $source AS SELECT X AS id FROM SYSTEM_RANGE(1, 3)");
    scenario.once(call).loseReply();
    scenario.once(call).failAfterWork(503, "backendError");

    assertThat(call("export_table", TABLES)).containsEntry("rows_written", "3");

    assertThat(scenario.faultsInjected()).isEqualTo(2);
    assertThat(
            scenario.requests(Call.JOBS_INSERT).stream()
                .map(job -> job.json().at("/jobReference/jobId"))
                .distinct())
        .hasSize(1);
    assertThat(rows()).containsExactly("1", "2", "3");
  }

  @Test
  void aLargeUploadResumesOrStartsOver() throws Exception {
    scenario.once(Call.JOBS_UPLOAD_CHUNK).loseReply();
    scenario.once(Call.JOBS_UPLOAD_CHUNK).skipping(1).fail(410, "gone");

    assertThat(
            call(
                "export_query",
                "connection => 'local', query => ?, target => '$.t'",
                LARGE.formatted("1")))
        .containsEntry("rows_read", "6000");

    assertThat(scenario.requests(Call.JOBS_UPLOAD)).hasSize(2);
    assertThat(rows("SELECT COUNT(*), COUNT(DISTINCT id) FROM $.t")).containsExactly("6000|6000");
  }

  @Test
  void aSourcesErrorNeverCompletesTheUpload() throws Exception {
    String failing =
        LARGE.formatted("CASE WHEN X < 5990 THEN DATE '2024-01-01' ELSE DATE '10000-01-01' END");

    assertFails(
            "export_query", "connection => 'local', query => \"" + failing + "\", target => '$.t'")
        .hasMessageContaining("Column n");

    assertThat(scenario.requests(Call.JOBS_UPLOAD)).hasSize(1);
    assertThat(scenario.requests(Call.JOB_RUN)).isEmpty();
    assertThat(rest("GET", "/tables", "").has("tables")).isFalse();
  }

  @Test
  void aStreamThatBreaksIsResentFromItsOffset() throws Exception {
    scenario.once(Call.APPEND_ROWS).skipping(2).loseReply();
    scenario.once(Call.APPEND_ROWS).skipping(6).fail(503, "backendError");

    call(
        "export_query",
        "connection => 'local', query => ?, target => '$.t', method => 'stream'",
        LARGE.formatted("1"));

    assertThat(scenario.faultsInjected()).isEqualTo(2);
    assertThat(rows("SELECT COUNT(*), COUNT(DISTINCT id) FROM $.t")).containsExactly("6000|6000");
  }

  private record Row(Integer a, String b, int v) {
    boolean hasKeyOf(Row other) {
      return Objects.equals(a, other.a) && Objects.equals(b, other.b);
    }

    @Override
    public String toString() {
      return a + "|" + b + "|" + v;
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void randomTablesEndAsAModelSaysWhateverFails(long seed) throws Exception {
    Random random = new Random(seed);
    local("CREATE TABLE $source (a INT, b VARCHAR, v INT)");
    execute(
        "CREATE TABLE $.t (a INT64, b STRING, v INT64) PARTITION BY RANGE_BUCKET(a, GENERATE_ARRAY(0, 4, 2))");
    List<Row> model = new ArrayList<>();
    List<String> modes = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      modes.addAll(
          List.of("insert", "update", "delete", "update_then_insert", "delete_then_insert"));
    }
    Collections.shuffle(modes, random);
    int injected = 0;
    for (String mode : modes) {
      List<Row> source = fillSource(random);
      String route =
          List.of("", ", method => 'stream'", ", gcs_bucket => 'sandbox/$/'")
              .get(random.nextInt(3));
      String keys = mode.equals("insert") ? "" : ", key_columns => 'a, b', order_by => 'v DESC'";
      boolean mayFail = injectFault(random);
      try {
        call("export_table", TABLES + ", write_mode => '" + mode + "'" + keys + route);
        apply(mode, source, model);
      } catch (SQLException e) {
        assertThat(mayFail).as("%s%s failed: %s", mode, route, e).isTrue();
      }
      injected = scenario.faultsInjected();
      scenario.clearFaults();
      assertThat(rows())
          .as(mode + route)
          .isEqualTo(model.stream().map(Row::toString).sorted().toList());
    }
    assertThat(injected).isGreaterThan(4);
    assertThat(objects()).isEmpty();
  }

  private List<Row> fillSource(Random random) throws Exception {
    List<Row> rows = new ArrayList<>();
    for (int count = 1 + random.nextInt(12); count > 0; count--) {
      rows.add(
          new Row(
              random.nextInt(4) == 0 ? null : random.nextInt(5),
              random.nextInt(4) == 0 ? null : List.of("", "x'\\").get(random.nextInt(2)),
              random.nextInt(1_000_000)));
    }
    String values =
        rows.stream()
            .map(
                row ->
                    "(%s, %s, %d)"
                        .formatted(
                            row.a,
                            row.b == null ? null : "'" + row.b.replace("'", "''") + "'",
                            row.v))
            .collect(joining(", "));
    local("DELETE FROM $source", "INSERT INTO $source VALUES " + values);
    return rows;
  }

  /** Returns whether the fault is one that no retry cures. */
  private boolean injectFault(Random random) {
    if (random.nextInt(3) == 0) {
      boolean lasting = random.nextBoolean();
      scenario
          .once(Call.JOB_RUN)
          .skipping(random.nextInt(2))
          .fail(400, lasting ? "resourcesExceeded" : "jobBackendError");
      return lasting;
    }
    Rule rule =
        scenario
            .once(
                Call.JOBS_INSERT,
                Call.JOBS_UPLOAD_CHUNK,
                Call.OBJECTS_UPLOAD_CHUNK,
                Call.APPEND_ROWS,
                Call.TABLES_INSERT)
            .skipping(random.nextInt(3));
    switch (random.nextInt(3)) {
      case 0 -> rule.loseReply();
      case 1 -> rule.failAfterWork(503, "backendError");
      default -> rule.fail(503, "backendError");
    }
    return false;
  }

  private static void apply(String mode, List<Row> source, List<Row> table) {
    if (mode.equals("insert")) {
      table.addAll(source);
      return;
    }
    for (Row row : source.stream().distinct().toList()) {
      if (source.stream().anyMatch(other -> other.hasKeyOf(row) && other.v > row.v)) {
        continue;
      }
      if (mode.startsWith("update")) {
        table.replaceAll(old -> old.hasKeyOf(row) ? row : old);
      } else {
        table.removeIf(row::hasKeyOf);
      }
      if (mode.endsWith("then_insert") && table.stream().noneMatch(row::hasKeyOf)) {
        table.add(row);
      }
    }
  }
}

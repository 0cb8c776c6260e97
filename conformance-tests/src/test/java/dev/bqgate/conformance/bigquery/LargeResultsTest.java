package dev.bqgate.conformance.bigquery;

import static dev.bqgate.sandbox.fault.Call.CREATE_READ_SESSION;
import static dev.bqgate.sandbox.fault.Call.JOBS_GET_QUERY_RESULTS;
import static dev.bqgate.sandbox.fault.Call.JOBS_QUERY;
import static dev.bqgate.sandbox.fault.Call.READ_ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Access;
import dev.bqgate.sandbox.fault.Gate;
import dev.bqgate.sandbox.fault.Limit;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LargeResultsTest extends ScenarioTest {
  private static final int ROWS = 20_001;
  private static final long[] IDS = LongStream.rangeClosed(1, ROWS).toArray();
  private static final String UNORDERED =
      "SELECT id, CONCAT('row ', CAST(id AS STRING)) FROM UNNEST(GENERATE_ARRAY(1, "
          + ROWS
          + ")) AS id";
  private static final String ORDERED = UNORDERED + " ORDER BY id";
  private static final String PAGES_ONLY = ";EnableHighThroughputAPI=0";

  @BeforeEach
  void makeStreamsSmall() {
    scenario.limit(Limit.ROWS_PER_STREAM, 5_000).limit(Limit.ROWS_PER_MESSAGE, 1_000);
  }

  @OnEveryUrl
  void streamsAreParallelOnlyWhenOrderDoesNotMatter(Access access) throws SQLException {
    assertThat(sorted(read(access, "", UNORDERED))).isEqualTo(IDS);
    assertThat(scenario.requests(READ_ROWS)).hasSizeGreaterThan(1);
    scenario.clearLog();
    assertThat(read(access, ";ReadCompression=zstd", ORDERED)).isEqualTo(IDS);
    assertThat(scenario.requests(READ_ROWS)).hasSize(1);
    assertThat(scenario.requests(CREATE_READ_SESSION).get(0).body()).contains("ZSTD");
  }

  @OnEveryUrl
  void aShortPageIsNotTheEndAndACutPageIsFetchedAgain(Access access) throws SQLException {
    scenario.limit(Limit.PAGE_BYTES, 100_000);
    scenario.once(JOBS_GET_QUERY_RESULTS).skipping(1).cutReply();
    scenario.once(JOBS_GET_QUERY_RESULTS).skipping(3).loseReply();
    scenario.once(JOBS_GET_QUERY_RESULTS).skipping(5).fail(503, "backendError");
    assertThat(read(access, PAGES_ONLY, ORDERED)).isEqualTo(IDS);
    assertThat(scenario.faultsInjected()).isEqualTo(3);
    assertThat(scenario.queries()).hasSize(1);
  }

  @Test
  void aCutFirstPageDoesNotRunTheQueryAgain() throws SQLException {
    scenario.once(JOBS_QUERY).cutReply();
    assertThat(read(Access.DIRECT, PAGES_ONLY, ORDERED)).isEqualTo(IDS);
    assertThat(scenario.requests(JOBS_QUERY)).hasSize(1);
  }

  @OnEveryUrl
  void theNextPageIsFetchedWhileThisOneIsRead(Access access) throws Exception {
    try (Connection connection = connect(access, PAGES_ONLY);
        ResultSet rows = connection.createStatement().executeQuery(ORDERED)) {
      assertThat(rows.next()).isTrue();
      scenario.await(request -> request.parameters().containsKey("pageToken"));
    }
  }

  @OnEveryUrl
  void aDroppedStreamResumesAtItsOffset(Access access) throws SQLException {
    scenario.times(2, READ_ROWS).dropStream(3_000);
    assertThat(read(access, "", ORDERED)).isEqualTo(IDS);
    assertThat(scenario.requests(READ_ROWS))
        .map(call -> call.json().path("offset").asLong())
        .containsExactly(0L, 3_000L, 6_000L);
  }

  @OnEveryUrl
  void aResultThatEndsEarlyIsAnError(Access access) {
    scenario.once(READ_ROWS).endEarly(2_000);
    assertThat(failure(() -> read(access, "", ORDERED)).getMessage())
        .contains("2000 rows", "20001");
    scenario.always(JOBS_QUERY, JOBS_GET_QUERY_RESULTS).endEarly(10);
    assertThat(failure(() -> read(access, PAGES_ONLY, ORDERED)).getMessage())
        .contains("10 rows", "20001");
  }

  @OnEveryUrl
  void withoutThePermissionPagesAreReadAndStreamsAreNotTriedAgain(Access access)
      throws SQLException {
    scenario.always(CREATE_READ_SESSION).deny("bigquery.readsessions.create");
    try (Connection connection = connect(access);
        Statement statement = connection.createStatement()) {
      assertThat(ids(statement.executeQuery(ORDERED))).isEqualTo(IDS);
      assertThat(statement.getWarnings().getMessage()).contains("roles/bigquery.readSessionUser");
      assertThat(ids(statement.executeQuery(ORDERED))).isEqualTo(IDS);
    }
    assertThat(scenario.requests(CREATE_READ_SESSION)).hasSize(1);
    assertThat(failure(() -> read(access, ";UnsupportedHTAPIFallback=0", ORDERED)).getSQLState())
        .isEqualTo("42501");
  }

  @Test
  void aStreamThatIsDeniedFallsBackToo() throws SQLException {
    scenario.always(READ_ROWS).deny("bigquery.readsessions.getData");
    assertThat(read(Access.DIRECT, "", ORDERED)).isEqualTo(IDS);
  }

  @OnEveryUrl
  void aRowLimitFetchesNoMoreThanItNeeds(Access access) throws SQLException {
    try (Connection connection = connect(access);
        Statement statement = connection.createStatement()) {
      statement.setMaxRows(200);
      assertThat(ids(statement.executeQuery(ORDERED))).isEqualTo(Arrays.copyOf(IDS, 200));
    }
    assertThat(scenario.requests(JOBS_QUERY).get(0).json().path("maxResults").asInt())
        .isEqualTo(200);
    assertThat(scenario.calls()).doesNotContain(CREATE_READ_SESSION);
  }

  @Test
  void aSmallFetchSizeShortensOnlyTheFirstPage() throws SQLException {
    try (Connection connection = connect(Access.DIRECT, PAGES_ONLY);
        Statement statement = connection.createStatement()) {
      statement.setFetchSize(100);
      assertThat(ids(statement.executeQuery(ORDERED))).isEqualTo(IDS);
    }
    assertThat(scenario.requests(JOBS_QUERY).get(0).json().path("maxResults").asInt())
        .isEqualTo(100);
    assertThat(scenario.requests(JOBS_GET_QUERY_RESULTS))
        .filteredOn(request -> request.parameters().containsKey("pageToken"))
        .hasSize(2);
  }

  @Test
  void aSlowReaderHoldsBackThePages() throws Exception {
    try (Connection connection =
            connect(Access.DIRECT, PAGES_ONLY + ";MaxResults=1000;ReadBufferBytes=1");
        ResultSet rows = connection.createStatement().executeQuery(ORDERED)) {
      for (int read = 1; rows.next(); read++) {
        // One page is being read, one is in the buffer, and one waits to enter it.
        if (read % 1000 == 0) {
          assertThat(scenario.requests(JOBS_GET_QUERY_RESULTS))
              .hasSizeLessThanOrEqualTo(read / 1000 + 3);
        }
      }
    }
  }

  @Test
  void aCancelEndsAReaderThatWaitsForAStream() throws Exception {
    Gate stalled = scenario.once(READ_ROWS).holdStream(1_000);
    try (Connection connection = connect(Access.DIRECT);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(ORDERED)) {
      var reading = inBackground(() -> ids(rows));
      stalled.awaitArrival();
      statement.cancel();
      assertThat(failure(reading).getSQLState()).isEqualTo("57014");
    }
  }

  @Test
  void aResultTooLargeToReturnCanGoThroughATable() throws SQLException {
    scenario.limit(Limit.RESPONSE_BYTES, 1_000);
    assertThat(failure(() -> read(Access.DIRECT, "", UNORDERED)).getMessage())
        .contains("LargeResultDataset");
    assertThat(
            sorted(read(Access.DIRECT, ";LargeResultDataset=" + dataset + "_results", UNORDERED)))
        .isEqualTo(IDS);
  }

  private long[] read(Access access, String settings, String sql) throws SQLException {
    try (Connection connection = connect(access, settings);
        Statement statement = connection.createStatement()) {
      return ids(statement.executeQuery(sql));
    }
  }

  private static long[] ids(ResultSet rows) throws SQLException {
    LongStream.Builder ids = LongStream.builder();
    while (rows.next()) {
      assertThat(rows.getString(2)).isEqualTo("row " + rows.getLong(1));
      ids.add(rows.getLong(1));
    }
    return ids.build().toArray();
  }

  private static long[] sorted(long[] ids) {
    return Arrays.stream(ids).sorted().toArray();
  }
}

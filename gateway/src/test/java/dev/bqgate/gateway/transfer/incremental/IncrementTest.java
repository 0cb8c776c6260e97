package dev.bqgate.gateway.transfer.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.gateway.state.Tables;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs over rows in memory, with each watermark stored and loaded again in between. */
class IncrementTest {
  private static final WatermarkKey KEY = new WatermarkKey("local.t", "");
  private static final WatermarkTable TABLE = new WatermarkTable("marks");
  private static final Feed FEED = new Feed("t", Map.of(), "");

  private final Random random = new Random(7);
  private final List<List<Object>> source = new ArrayList<>();
  private List<Field> fields =
      List.of(Field.of("at", SqlType.INT64), Field.of("id", SqlType.STRING));
  private Connection store;

  @BeforeEach
  void createStore() throws SQLException {
    store = DriverManager.getConnection("jdbc:h2:mem:");
    Tables.update(store, TABLE.createStatement());
  }

  @AfterEach
  void closeStore() throws SQLException {
    store.close();
  }

  private void add(Object... values) {
    source.add(Arrays.asList(values));
  }

  private List<List<Object>> run() throws SQLException {
    return run((String) null);
  }

  private List<List<Object>> run(String lookback) throws SQLException {
    return run(Cursor.of(fields, List.of("at"), Optional.ofNullable(lookback), false));
  }

  private List<List<Object>> run(Cursor cursor) throws SQLException {
    Optional<Watermark> previous = TABLE.load(store, KEY.id());
    Collections.shuffle(source, random);
    List<Batch> batches = new ArrayList<>();
    for (List<List<Object>> rows : Lists.partition(source, 1 + random.nextInt(40))) {
      batches.add(BatchStream.ofRows(fields, rows).next());
    }
    List<List<Object>> delivered = new ArrayList<>();
    try (Increment rows = new Increment(BatchStream.of(fields, batches), cursor, KEY, previous)) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        IntStream.range(0, batch.rowCount()).mapToObj(batch::row).forEach(delivered::add);
      }
      TABLE.replace(store, KEY.id(), previous, rows.watermark(FEED, false));
    }
    return delivered;
  }

  private String position() throws SQLException {
    return TABLE.load(store, KEY.id()).orElseThrow().positionText();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 5})
  void everyRowArrivesOnceWhateverTheTiesTwinsAndLateness(int lookback) throws SQLException {
    List<List<Object>> delivered = new ArrayList<>();
    long now = 0;
    for (int step = 0; step < 150; step++) {
      now += random.nextInt(3);
      for (int i = random.nextInt(12); i > 0; i--) {
        add(
            random.nextInt(10) == 0 ? null : now - random.nextInt(lookback + 1),
            "r" + random.nextInt(3));
      }
      delivered.addAll(run(lookback == 0 ? null : Integer.toString(lookback)));
      assertThat(HashMultiset.create(delivered)).isEqualTo(HashMultiset.create(source));
    }
  }

  @Test
  void aLongerLookbackRepeatsNothing() throws SQLException {
    add(10L, "a");
    add(20L, "b");
    run();
    assertThat(run("15")).isEmpty();
    add(30L, "c");
    run("15");
    add(21L, "late");
    assertThat(run("15")).containsExactly(List.of(21L, "late"));
    assertThat(position()).isEqualTo("30");
  }

  @Test
  void aSourceThatIsEmptiedAndRefilledRepeatsNothing() throws SQLException {
    add(1L, "a");
    run();
    source.clear();
    run();
    add(1L, "a");
    assertThat(run()).isEmpty();
  }

  @Test
  void aNewColumnThatIsFilledInDoesNotMakeOldRowsNew() throws SQLException {
    add(1L, "a");
    run();
    fields = List.of(fields.get(0), Field.of("extra", SqlType.BOOL), fields.get(1));
    source.clear();
    add(1L, true, "a");
    add(1L, true, "b");
    assertThat(run()).containsExactly(List.of(1L, true, "b"));
    assertThat(run()).isEmpty();
  }

  @Test
  void aLostColumnStopsTheRunRatherThanRepeatRows() throws SQLException {
    add(1L, "a");
    run();
    fields = fields.subList(0, 1);
    source.clear();
    add(1L);
    assertThatThrownBy(() -> run()).hasMessageContaining("position => '1'");
  }

  @Test
  void aUniqueCursorIsComparedColumnByColumnAndRemembersNoRows() throws SQLException {
    Cursor cursor = Cursor.of(fields, List.of("at", "id"), Optional.empty(), true);
    add(1L, "z");
    add(2L, "b");
    run(cursor);
    add(2L, "c");
    add(3L, "a");
    assertThat(run(cursor)).containsExactlyInAnyOrder(List.of(2L, "c"), List.of(3L, "a"));
    assertThat(position()).isEqualTo("3, a");
    assertThat(TABLE.load(store, KEY.id()).orElseThrow().fingerprints().size()).isZero();
  }

  @Test
  void textIsOrderedByCodePoint() throws SQLException {
    add(1L, "\uFFFD");
    add(1L, "😀");
    run(Cursor.of(fields, List.of("id"), Optional.empty(), false));
    assertThat(position()).isEqualTo("😀");
  }

  @Test
  void notANumberIsDeliveredOnceAndNeverBecomesThePosition() throws SQLException {
    fields = List.of(Field.of("at", SqlType.FLOAT64));
    add(Double.NaN);
    add(-0.0);
    assertThat(run()).hasSize(2);
    add(Double.NaN);
    add(0.0);
    assertThat(run()).containsExactlyInAnyOrder(List.of(Double.NaN), List.of(0.0));
  }

  @Test
  void onlyOneOfTwoRunsCanFollowAWatermark() throws SQLException {
    add(1L, "a");
    run();
    Optional<Watermark> stale = TABLE.load(store, KEY.id());
    run();
    assertThatThrownBy(() -> TABLE.replace(store, KEY.id(), stale, stale.orElseThrow().in(FEED)))
        .hasMessageContaining("Another run moved the watermark");
  }

  /** These rows are format 1 as bqgate wrote it. They must stay readable, fingerprints included. */
  @Test
  void theStoredFormatStaysReadable() throws SQLException {
    add(5L, "a");
    add(5L, "b");
    String header =
        """
        {"format":1,"feed":{"source":"t","sourceVersions":{},"targetVersion":""},
         "cursor":[{"name":"at","kind":"INT64","rangeOf":null}],"position":["5"],
         "window":{"start":"5","columns":[{"name":"at","kind":"INT64","rangeOf":null},
                                          {"name":"id","kind":"STRING","rangeOf":null}]},
         "rowsDelivered":1,"fingerprints":1}""";
    String insert = "INSERT INTO marks VALUES ('/local.t', ?, ?)";
    Tables.update(store, insert, 0, "b271bdb9-d61d-43ad-88cc-8a526d1eed70");
    Tables.update(store, insert, 1, header);
    Tables.update(store, insert, 1_000_000, "XV23zNvLwbs=");

    assertThat(run()).containsExactly(List.of(5L, "b"));
  }

  @Test
  void aNewerFormatIsRefused() throws SQLException {
    add(1L, "a");
    run();
    Tables.update(
        store, "UPDATE marks SET content = REPLACE(content, '\"format\":1', '\"format\":2')");
    assertThatThrownBy(() -> run()).hasMessageContaining("A newer bqgate wrote");
  }
}

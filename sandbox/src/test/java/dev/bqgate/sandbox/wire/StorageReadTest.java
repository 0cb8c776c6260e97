package dev.bqgate.sandbox.wire;

import static dev.bqgate.sandbox.wire.Clients.SANDBOX;
import static dev.bqgate.sandbox.wire.Clients.newDataset;
import static dev.bqgate.sandbox.wire.Clients.runJob;
import static dev.bqgate.sandbox.wire.Clients.tablePath;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.api.gax.rpc.InvalidArgumentException;
import com.google.api.gax.rpc.NotFoundException;
import com.google.api.gax.rpc.PermissionDeniedException;
import com.google.cloud.bigquery.storage.v1.ArrowSerializationOptions.CompressionCodec;
import com.google.cloud.bigquery.storage.v1.BigQueryReadClient;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.ReadStream;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Gate;
import dev.bqgate.sandbox.fault.Limit;
import dev.bqgate.sandbox.fault.Scenario;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StorageReadTest {
  private static final List<Long> IDS = LongStream.rangeClosed(1, 1000).boxed().toList();

  @AutoClose private final BigQueryReadClient client = Clients.readClient();

  @AutoClose
  private final Scenario scenario = SANDBOX.scenario().limit(Limit.ROWS_PER_MESSAGE, 100);

  private final String dataset = newDataset();

  StorageReadTest() throws IOException {}

  @BeforeEach
  void createTable() {
    SANDBOX.execute(
        "CREATE TABLE "
            + dataset
            + ".t AS SELECT id, REPEAT('ab', MOD(id, 9)) AS note, id * 2 AS twice FROM UNNEST(GENERATE_ARRAY(1, 1000)) AS id");
  }

  @Test
  void sendsEveryTypeAsArrow() throws IOException {
    EveryType.create(dataset + ".every");

    List<List<Object>> rows = read(open(arrow("every"), 1));

    List<Object> values = rows.get(0);
    assertThat(values.subList(0, 5))
        .containsExactly(
            Long.MIN_VALUE,
            Double.NEGATIVE_INFINITY,
            true,
            new BigDecimal("-99999999999999999999999999999.999999999"),
            new BigDecimal(EveryType.BIG));
    assertThat(values.subList(6, 11))
        .containsExactly(
            new byte[] {0, -1, 92},
            -719_162,
            86_399_654_321L,
            LocalDateTime.parse("2024-03-10T02:30:00.000001"),
            -500_000L);
    assertThat(values.subList(11, 17).stream().map(Object::toString))
        .containsExactly(
            "{\"a\":[1,null]}",
            "POINT(1 2)",
            "P14M-3D PT4.000001S",
            "{\"start\":18262}",
            "[{\"name\":\"bolt\"},{\"name\":\"\",\"made\":19782}]",
            "{\"made\":10956}");
    assertThat(rows.get(1)).containsOnly(null, List.of());
  }

  @Test
  void sendsAvro() throws IOException {
    EveryType.create(dataset + ".every", "iv");
    ReadSession session = open(arrow("every").setDataFormat(DataFormat.AVRO), 1);

    byte[] block =
        messages(session.getStreams(0), 0)
            .next()
            .getAvroRows()
            .getSerializedBinaryRows()
            .toByteArray();

    GenericRecord first =
        new GenericDatumReader<GenericRecord>(
                new Schema.Parser().parse(session.getAvroSchema().getSchema()))
            .read(null, DecoderFactory.get().binaryDecoder(block, null));
    assertThat(List.of(first.get("ts"), first.get("dt").toString(), first.get("part").toString()))
        .containsExactly(
            -500_000L, "2024-03-10T02:30:00.000001", "{\"name\": null, \"made\": 10956}");
  }

  @ParameterizedTest
  @EnumSource(names = {"COMPRESSION_UNSPECIFIED", "LZ4_FRAME", "ZSTD"})
  void severalStreamsTogetherHoldEachRowOnce(CompressionCodec codec) throws IOException {
    scenario.limit(Limit.ROWS_PER_STREAM, 10);
    ReadSession.Builder asked = arrow("t");
    asked.getReadOptionsBuilder().getArrowSerializationOptionsBuilder().setBufferCompression(codec);

    ReadSession session = open(asked, 3);

    assertThat(session.getStreamsCount()).isEqualTo(3);
    assertThat(read(session).stream().map(List::toString))
        .containsExactlyInAnyOrderElementsOf(
            IDS.stream()
                .map(id -> List.of(id, "ab".repeat((int) (id % 9)), id * 2).toString())
                .toList());
  }

  @Test
  void filtersAndReturnsColumnsInTableOrder() throws IOException {
    ReadSession.Builder asked = arrow("t");
    asked
        .getReadOptionsBuilder()
        .addSelectedFields("twice")
        .addSelectedFields("id")
        .setRowRestriction("id >= 999 AND note != ''");

    assertThat(read(open(asked, 0))).containsExactly(List.of(1000L, 2000L));
  }

  @Test
  void aSessionIsASnapshotAndCanReadThePast() throws IOException {
    ReadSession before = open(arrow("t"), 1);
    SANDBOX.advanceTime(Duration.ofSeconds(1));
    ReadSession.Builder past = arrow("t");
    past.getTableModifiersBuilder()
        .setSnapshotTime(Timestamps.fromMillis(SANDBOX.clock().millis()));
    SANDBOX.advanceTime(Duration.ofSeconds(1));
    SANDBOX.execute("DELETE " + dataset + ".t WHERE id > 1");

    assertThat(
            List.of(
                read(before).size(), read(open(past, 1)).size(), read(open(arrow("t"), 1)).size()))
        .containsExactly(1000, 1000, 1);
  }

  @Test
  void aQuerysResultKeepsItsOrderAcrossADroppedStream() throws IOException {
    JsonNode result =
        runJob(
                "{\"query\":{\"query\":\"SELECT id FROM "
                    + dataset
                    + ".t ORDER BY -id DESC\",\"useLegacySql\":false}}")
            .at("/configuration/query/destinationTable");
    scenario.times(2, Call.READ_ROWS).dropStream(250);

    List<List<Object>> rows =
        read(
            open(
                arrow("t")
                    .setTable(
                        tablePath(
                            result.get("datasetId").asText(), result.get("tableId").asText())),
                1));

    assertThat(rows).extracting(row -> row.get(0)).isEqualTo(IDS);
    assertThat(scenario.requests(Call.READ_ROWS))
        .extracting(request -> request.json().path("offset").asLong())
        .containsExactly(0L, 250L, 500L);
  }

  @Test
  void aStreamCanEndEarlyOrPause() throws IOException, InterruptedException {
    ReadSession session = open(arrow("t"), 1);
    scenario.once(Call.READ_ROWS).endEarly(130);
    assertThat(read(session)).hasSize(130);

    Gate gate = scenario.once(Call.READ_ROWS).holdStream(30);
    Iterator<ReadRowsResponse> messages = messages(session.getStreams(0), 900);
    assertThat(messages.next().getRowCount()).isEqualTo(30);
    gate.awaitArrival();
    gate.release();
    assertThat(messages)
        .toIterable()
        .extracting(ReadRowsResponse::getRowCount)
        .containsExactly(70L);
  }

  @Test
  void refusesWhatBigQueryRefuses() {
    SANDBOX.execute("CREATE VIEW %1$s.v AS SELECT * FROM %1$s.t".formatted(dataset));
    ReadSession.Builder unknownColumn = arrow("t");
    unknownColumn.getReadOptionsBuilder().addSelectedFields("nothing");

    assertThatThrownBy(() -> open(arrow("v"), 1)).isInstanceOf(InvalidArgumentException.class);
    assertThatThrownBy(() -> open(unknownColumn, 1)).isInstanceOf(InvalidArgumentException.class);
    assertThatThrownBy(() -> open(arrow("gone"), 1)).isInstanceOf(NotFoundException.class);
    scenario.once(Call.CREATE_READ_SESSION).deny("bigquery.readsessions.create");
    assertThatThrownBy(() -> open(arrow("t"), 1))
        .isInstanceOf(PermissionDeniedException.class)
        .hasMessageContaining("bigquery.readsessions.create");
  }

  private ReadSession.Builder arrow(String table) {
    return ReadSession.newBuilder()
        .setTable(tablePath(dataset, table))
        .setDataFormat(DataFormat.ARROW);
  }

  private ReadSession open(ReadSession.Builder session, int maxStreams) {
    return client.createReadSession("projects/sandbox", session.build(), maxStreams);
  }

  private Iterator<ReadRowsResponse> messages(ReadStream stream, long offset) {
    return client
        .readRowsCallable()
        .call(
            ReadRowsRequest.newBuilder().setReadStream(stream.getName()).setOffset(offset).build())
        .iterator();
  }

  private List<List<Object>> read(ReadSession session) throws IOException {
    List<ByteString> ipc = new ArrayList<>(List.of(session.getArrowSchema().getSerializedSchema()));
    for (ReadStream stream : session.getStreamsList()) {
      messages(stream, 0)
          .forEachRemaining(
              message -> ipc.add(message.getArrowRecordBatch().getSerializedRecordBatch()));
    }
    List<List<Object>> rows = new ArrayList<>();
    try (RootAllocator allocator = new RootAllocator();
        ArrowStreamReader reader =
            new ArrowStreamReader(
                ByteString.copyFrom(ipc).newInput(),
                allocator,
                CommonsCompressionFactory.INSTANCE)) {
      while (reader.loadNextBatch()) {
        VectorSchemaRoot batch = reader.getVectorSchemaRoot();
        for (int i = 0; i < batch.getRowCount(); i++) {
          int row = i;
          rows.add(batch.getFieldVectors().stream().map(vector -> vector.getObject(row)).toList());
        }
      }
    }
    return rows;
  }
}

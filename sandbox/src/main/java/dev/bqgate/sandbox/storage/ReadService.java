package dev.bqgate.sandbox.storage;

import com.google.cloud.bigquery.storage.v1.BigQueryReadGrpc;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.ReadSession.TableReadOptions;
import com.google.cloud.bigquery.storage.v1.ReadStream;
import com.google.cloud.bigquery.storage.v1.SplitReadStreamRequest;
import com.google.cloud.bigquery.storage.v1.SplitReadStreamResponse;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.util.Timestamps;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.sandbox.engine.Engine;
import dev.bqgate.sandbox.engine.store.Rows;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Effects;
import dev.bqgate.sandbox.fault.Faults;
import dev.bqgate.sandbox.fault.Limit;
import dev.bqgate.sandbox.format.AvroRows;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Executor;

/** The Storage Read API. A session fixes a snapshot, and each stream is a range of its rows. */
final class ReadService extends BigQueryReadGrpc.BigQueryReadImplBase {
  private static final Duration LIFETIME = Duration.ofHours(6);
  private static final int MAX_STREAMS = 1_000;
  private static final int MAX_RESTRICTION_BYTES = 1 << 20;

  private final Engine engine;
  private final GrpcCalls calls;
  private final Faults faults;
  private final Clock clock;
  private final Executor threads;
  private final Cache<String, RowRange> streams =
      CacheBuilder.newBuilder().expireAfterWrite(LIFETIME).build();

  ReadService(Engine engine, GrpcCalls calls, Faults faults, Clock clock, Executor threads) {
    this.engine = engine;
    this.calls = calls;
    this.faults = faults;
    this.clock = clock;
    this.threads = threads;
  }

  @Override
  public void createReadSession(
      CreateReadSessionRequest request, StreamObserver<ReadSession> reply) {
    calls.serve(
        Call.CREATE_READ_SESSION,
        request.getReadSession().getTable(),
        request,
        reply,
        () -> create(request));
  }

  @Override
  public void readRows(ReadRowsRequest request, StreamObserver<ReadRowsResponse> replies) {
    Effects effects = calls.intercept(Call.READ_ROWS, request.getReadStream(), request);
    RowSender sender =
        new RowSender(
            (ServerCallStreamObserver<ReadRowsResponse>) replies,
            effects,
            faults.valueOf(Limit.ROWS_PER_MESSAGE));
    // gRPC's own thread has to stay free, to report that the client is ready for more.
    threads.execute(() -> sender.send(() -> find(request.getReadStream()), request.getOffset()));
  }

  @Override
  public void splitReadStream(
      SplitReadStreamRequest request, StreamObserver<SplitReadStreamResponse> reply) {
    calls.serve(Call.SPLIT_READ_STREAM, request.getName(), request, reply, () -> split(request));
  }

  private ReadSession create(CreateReadSessionRequest request) {
    check(request);
    ReadSession asked = request.getReadSession();
    TableReadOptions options = asked.getReadOptions();
    TableName table = GrpcCalls.tableName(asked.getTable());
    Instant asOf =
        asked.getTableModifiers().hasSnapshotTime()
            ? Micros.toInstant(Timestamps.toMicros(asked.getTableModifiers().getSnapshotTime()))
            : null;
    String restriction = options.getRowRestriction().isBlank() ? null : options.getRowRestriction();
    Rows rows = engine.read(table, asOf, options.getSelectedFieldsList(), restriction);
    String location =
        engine
            .catalog()
            .dataset(table.project(), table.dataset())
            .location()
            .toLowerCase(Locale.ROOT);
    ReadSession.Builder builder =
        asked.toBuilder()
            .setName(
                request.getParent() + "/locations/" + location + "/sessions/" + UUID.randomUUID())
            .setExpireTime(Timestamps.fromMillis(clock.millis() + LIFETIME.toMillis()))
            .setEstimatedRowCount(rows.count())
            .setEstimatedTotalBytesScanned(rows.bytes());
    if (asked.getDataFormat() == DataFormat.ARROW) {
      ArrowEncoder.requireAccess();
      builder.getArrowSchemaBuilder().setSerializedSchema(ArrowSchemas.serialize(rows.fields()));
    } else {
      builder
          .setDataFormat(DataFormat.AVRO)
          .getAvroSchemaBuilder()
          .setSchema(new AvroRows(rows.fields(), true).schema().toString());
    }
    ReadSession session = builder.build();
    long wanted =
        rows.count() == 0 ? 0 : (rows.count() - 1) / faults.valueOf(Limit.ROWS_PER_STREAM) + 1;
    long count =
        Math.min(
            wanted,
            request.getMaxStreamCount() == 0
                ? MAX_STREAMS
                : Math.min(request.getMaxStreamCount(), MAX_STREAMS));
    for (long i = 0; i < count; i++) {
      builder.addStreams(
          register(
              new RowRange(
                  session, rows, rows.count() * i / count, rows.count() * (i + 1) / count)));
    }
    return builder.build();
  }

  private static void check(CreateReadSessionRequest request) {
    TableReadOptions options = request.getReadSession().getReadOptions();
    if (!request.getParent().matches("projects/[^/]+")) {
      throw ApiException.invalid(
          "The parent must be projects/{project}, not '" + request.getParent() + "'.");
    }
    int max = request.getMaxStreamCount();
    if (max < 0 || (max > 0 && request.getPreferredMinStreamCount() > max)) {
      throw ApiException.invalid(
          "max_stream_count must be 0, or at least preferred_min_stream_count.");
    }
    if (options.getRowRestrictionBytes().size() > MAX_RESTRICTION_BYTES) {
      throw ApiException.invalid("The row restriction is longer than 1 MB.");
    }
    if (options.getResponseCompressionCodecValue() != 0
        && options.getArrowSerializationOptions().getBufferCompressionValue() != 0) {
      throw ApiException.invalid("Buffer compression and response compression cannot be combined.");
    }
    if (options.hasSamplePercentage()) {
      throw ApiException.notImplemented("sample_percentage");
    }
  }

  private SplitReadStreamResponse split(SplitReadStreamRequest request) {
    RowRange whole = find(request.getName());
    if (request.getFraction() < 0 || request.getFraction() >= 1) {
      throw ApiException.invalid("The fraction must be between 0 and 1.");
    }
    long middle =
        whole.from()
            + (long) (whole.size() * (request.getFraction() == 0 ? 0.5 : request.getFraction()));
    if (middle == whole.from()) {
      return SplitReadStreamResponse.getDefaultInstance();
    }
    return SplitReadStreamResponse.newBuilder()
        .setPrimaryStream(
            register(new RowRange(whole.session(), whole.rows(), whole.from(), middle)))
        .setRemainderStream(
            register(new RowRange(whole.session(), whole.rows(), middle, whole.to())))
        .build();
  }

  private ReadStream register(RowRange range) {
    String name = range.session().getName() + "/streams/" + UUID.randomUUID();
    streams.put(name, range);
    return ReadStream.newBuilder().setName(name).build();
  }

  private RowRange find(String name) {
    RowRange range = streams.getIfPresent(name);
    if (range == null) {
      throw ApiException.notFound("Stream " + name);
    }
    if (clock.millis() > Timestamps.toMillis(range.session().getExpireTime())) {
      throw new ApiException(
          412,
          "failedPrecondition",
          "there was an error operating on '" + name + "': session expired");
    }
    return range;
  }
}

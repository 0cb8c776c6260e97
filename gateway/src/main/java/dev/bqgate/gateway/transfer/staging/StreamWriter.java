package dev.bqgate.gateway.transfer.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest.MissingValueInterpretation;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc.BigQueryWriteBlockingStub;
import com.google.cloud.bigquery.storage.v1.CreateWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.ProtoSchema;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.protobuf.ByteString;
import com.google.protobuf.Int64Value;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.driver.bigquery.BigQueryClient;
import dev.bqgate.driver.bigquery.transport.Grpc;
import dev.bqgate.driver.bigquery.transport.Retries;
import dev.bqgate.driver.bigquery.transport.ServiceError;
import dev.bqgate.driver.option.Service;
import dev.bqgate.gateway.transfer.staging.encode.ProtoRows;
import io.grpc.Channel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Streams rows into a table through the Storage Write API. Each append names its offset, so one
 * that is sent again after a broken connection is written once.
 */
final class StreamWriter {
  private static final int REQUEST_BYTES = 2 << 20;
  private static final int LARGEST_ROW_BYTES = 17 << 20;
  private static final int MOST_UNANSWERED = 8;
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Grpc grpc;
  private final Retries retries;
  private final Cancellation cancellation;
  private final List<Field> fields;
  private final String stream;
  private final Deque<AppendRowsRequest> unsent = new ArrayDeque<>();
  private final Deque<AppendRowsRequest> unanswered = new ArrayDeque<>();
  private @Nullable AppendConnection connection;

  StreamWriter(
      BigQueryClient client, TableName table, List<Field> fields, Cancellation cancellation)
      throws SQLException {
    this.grpc = client.grpc();
    this.retries = client.rest().retries();
    this.cancellation = cancellation;
    this.fields = fields;
    String parent =
        "projects/%s/datasets/%s/tables/%s"
            .formatted(table.project(), table.dataset(), table.table());
    CreateWriteStreamRequest create =
        CreateWriteStreamRequest.newBuilder()
            .setParent(parent)
            .setWriteStream(WriteStream.newBuilder().setType(WriteStream.Type.COMMITTED))
            .build();
    stream = unary("parent", parent, stub -> stub.createWriteStream(create)).getName();
  }

  /** Writes every row and ends the stream. Returns how many rows the service says it has. */
  long write(BatchStream rows) throws SQLException {
    try {
      long offset = 0;
      for (Batch batch; (batch = rows.next()) != null; offset += batch.rowCount()) {
        for (int row = 0; row < batch.rowCount(); ) {
          AppendRowsRequest request = request(batch, row, offset + row);
          row += request.getProtoRows().getRows().getSerializedRowsCount();
          unsent.add(request);
          exchange(MOST_UNANSWERED);
        }
      }
      exchange(0);
    } finally {
      hangUp();
    }
    FinalizeWriteStreamRequest end =
        FinalizeWriteStreamRequest.newBuilder().setName(stream).build();
    return unary("name", stream, stub -> stub.finalizeWriteStream(end)).getRowCount();
  }

  private AppendRowsRequest request(Batch batch, int firstRow, long offset) throws SQLException {
    AppendRowsRequest.Builder request =
        AppendRowsRequest.newBuilder()
            .setOffset(Int64Value.of(offset))
            .setDefaultMissingValueInterpretation(MissingValueInterpretation.NULL_VALUE);
    int bytes = 0;
    for (int row = firstRow; row < batch.rowCount() && bytes < REQUEST_BYTES; row++) {
      ByteString encoded = ProtoRows.encode(fields, batch, row);
      if (encoded.size() > LARGEST_ROW_BYTES) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "A row of %d bytes is too large to stream. Use method => 'load'."
                .formatted(encoded.size()));
      }
      request.getProtoRowsBuilder().getRowsBuilder().addSerializedRows(encoded);
      bytes += encoded.size() + Integer.BYTES;
    }
    return request.build();
  }

  /** Sends what is unsent, and reads replies until at most so many are outstanding. */
  private void exchange(int outstanding) throws SQLException {
    Retries.Backoff backoff = retries.backoff();
    while (!unsent.isEmpty() || unanswered.size() > outstanding) {
      AppendConnection open = connection == null ? connect() : connection;
      while (!unsent.isEmpty()) {
        open.send(unsent.element());
        unanswered.add(unsent.remove());
      }
      Cancellation.Registration listening = cancellation.onCancel(open::wake);
      try (listening) {
        while (unanswered.size() > outstanding) {
          acknowledge(open.receive(PATIENCE));
          backoff.reset();
        }
      } catch (StatusRuntimeException e) {
        hangUp();
        unsent.addAll(unanswered);
        unanswered.clear();
        backoff.retryOrThrow(classify(e), cancellation);
      } catch (InterruptedException e) {
        throw Background.interrupted(cancellation);
      }
    }
  }

  /** A connection's first request names the stream and describes the rows. */
  private AppendConnection connect() throws SQLException {
    AppendRowsRequest.Builder first = unsent.remove().toBuilder().setWriteStream(stream);
    first
        .getProtoRowsBuilder()
        .setWriterSchema(ProtoSchema.newBuilder().setProtoDescriptor(ProtoRows.descriptor(fields)));
    unsent.addFirst(first.build());
    AppendConnection open = new AppendConnection(channel("write_stream", stream));
    connection = open;
    return open;
  }

  private void acknowledge(AppendRowsResponse reply) throws SQLException {
    if (reply.getRowErrorsCount() > 0) {
      long row = unanswered.element().getOffset().getValue() + reply.getRowErrors(0).getIndex() + 1;
      throw SqlState.DATA_ERROR.error(
          "BigQuery refused row %d: %s".formatted(row, reply.getRowErrors(0).getMessage()));
    }
    Status status =
        Status.fromCodeValue(reply.getError().getCode())
            .withDescription(reply.getError().getMessage());
    if (status.getCode() == Status.Code.OUT_OF_RANGE) {
      throw AppendConnection.broken("An earlier append is missing.");
    } else if (!status.isOk() && status.getCode() != Status.Code.ALREADY_EXISTS) {
      throw status.asRuntimeException();
    }
    unanswered.remove();
  }

  private void hangUp() {
    if (connection != null) {
      connection.close();
      connection = null;
    }
  }

  private <T> T unary(String key, String resource, Function<BigQueryWriteBlockingStub, T> method)
      throws SQLException {
    BigQueryWriteBlockingStub stub = BigQueryWriteGrpc.newBlockingStub(channel(key, resource));
    return retries.run(
        () -> {
          try {
            return grpc.call(() -> method.apply(stub.withDeadlineAfter(PATIENCE)), cancellation);
          } catch (ServiceError e) {
            throw patient(e);
          }
        },
        cancellation);
  }

  private Channel channel(String key, String resource) throws SQLException {
    return grpc.channel(Service.WRITE_API, key + "=" + URLEncoder.encode(resource, UTF_8));
  }

  private ServiceError classify(StatusRuntimeException failure) {
    // A connection can outlive the token that opened it.
    return failure.getStatus().getCode() == Status.Code.UNAUTHENTICATED
        ? lost(String.valueOf(failure.getMessage()))
        : patient(grpc.classify(failure));
  }

  /** The table was made a moment ago, and this API can take a minute to hear of it. */
  private static ServiceError patient(ServiceError failure) {
    return failure.reason().equals("notFound") ? lost(failure.getMessage()) : failure;
  }

  private static ServiceError lost(String message) {
    return new ServiceError(ServiceError.CONNECTION_LOST, 0, message, null);
  }
}

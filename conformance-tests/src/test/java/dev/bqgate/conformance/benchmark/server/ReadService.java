package dev.bqgate.conformance.benchmark.server;

import com.google.cloud.bigquery.storage.v1.ArrowSchema;
import com.google.cloud.bigquery.storage.v1.ArrowSerializationOptions.CompressionCodec;
import com.google.cloud.bigquery.storage.v1.BigQueryReadGrpc;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.ReadStream;
import dev.bqgate.conformance.benchmark.server.EncodedTable.Named;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Storage Read, from encoded messages. It gives as many streams as a client asks for. */
final class ReadService {
  private static final MethodDescriptor.Marshaller<byte[]> AS_IS =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(byte[] message) {
          return new ByteArrayInputStream(message);
        }

        @Override
        public byte[] parse(InputStream stream) {
          throw new UnsupportedOperationException();
        }
      };

  private record Rows(EncodedTable table, long first, long end, boolean compressed) {}

  private final Map<String, Rows> streams = new ConcurrentHashMap<>();

  ServerServiceDefinition definition() {
    var readRows = BigQueryReadGrpc.getReadRowsMethod();
    return ServerServiceDefinition.builder(BigQueryReadGrpc.SERVICE_NAME)
        .addMethod(
            BigQueryReadGrpc.getCreateReadSessionMethod(),
            ServerCalls.asyncUnaryCall(this::createSession))
        .addMethod(
            readRows.toBuilder(readRows.getRequestMarshaller(), AS_IS).build(),
            ServerCalls.asyncServerStreamingCall(this::readRows))
        .build();
  }

  private void createSession(CreateReadSessionRequest request, StreamObserver<ReadSession> reply) {
    Link link = Link.of(request.getParent());
    link.begin();
    if (link == Link.DENIED) {
      reply.onError(
          Status.PERMISSION_DENIED
              .withDescription("the user does not have 'bigquery.readsessions.create' permission")
              .asException());
      return;
    }
    Named named = Named.in(request.getReadSession().getTable()).orElseThrow();
    boolean compressed =
        request
                .getReadSession()
                .getReadOptions()
                .getArrowSerializationOptions()
                .getBufferCompression()
            == CompressionCodec.ZSTD;
    String name = request.getParent() + "/locations/us/sessions/" + UUID.randomUUID();
    ReadSession.Builder session =
        request.getReadSession().toBuilder()
            .setName(name)
            .setEstimatedRowCount(named.rows())
            .setEstimatedTotalBytesScanned(named.table().byteSize(named.rows()))
            .setArrowSchema(
                ArrowSchema.newBuilder().setSerializedSchema(named.table().arrowSchema()));
    long batch = named.table().batchRows();
    long share = (named.rows() / batch / Math.max(1, request.getMaxStreamCount()) + 1) * batch;
    for (long first = 0; first < named.rows(); first += share) {
      String stream = name + "/streams/" + first;
      streams.put(
          stream,
          new Rows(named.table(), first, Math.min(first + share, named.rows()), compressed));
      session.addStreams(ReadStream.newBuilder().setName(stream));
    }
    reply.onNext(session.build());
    reply.onCompleted();
  }

  private void readRows(ReadRowsRequest request, StreamObserver<byte[]> observer) {
    ServerCallStreamObserver<byte[]> reply = (ServerCallStreamObserver<byte[]>) observer;
    Rows rows = streams.get(request.getReadStream());
    Link.Pace pace = Link.of(request.getReadStream()).begin();
    AtomicLong next = new AtomicLong(rows.first() + request.getOffset());
    if (next.get() == rows.end()) {
      reply.onCompleted();
    }
    reply.setOnReadyHandler(
        () -> {
          while (reply.isReady() && next.get() < rows.end()) {
            int count = (int) Math.min(rows.table().batchRows(), rows.end() - next.get());
            byte[] message = rows.table().message(next.getAndAdd(count), count, rows.compressed());
            pace.pass(message.length);
            reply.onNext(message);
            if (next.get() == rows.end()) {
              reply.onCompleted();
            }
          }
        });
  }
}

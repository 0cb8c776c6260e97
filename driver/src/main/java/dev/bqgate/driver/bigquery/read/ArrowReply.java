package dev.bqgate.driver.bigquery.read;

import com.google.cloud.bigquery.storage.v1.ArrowRecordBatch;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.common.io.ByteStreams;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.grpc.KnownLength;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;

/**
 * A ReadRowsResponse, copied once out of gRPC's buffers. Its batch is used where it lies, which the
 * generated parser would not allow.
 *
 * @param length 0 if the message has no batch, as a heartbeat does not
 */
@SuppressWarnings("ArrayRecordComponent") // It is a view of the array, and is never compared.
record ArrowReply(byte[] message, int offset, int length, long rowCount) {
  static final MethodDescriptor.Marshaller<ArrowReply> MARSHALLER =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public ArrowReply parse(InputStream in) {
          try {
            return of(in instanceof KnownLength ? readAvailable(in) : in.readAllBytes());
          } catch (IOException e) {
            throw Status.INTERNAL
                .withDescription("Malformed reply")
                .withCause(e)
                .asRuntimeException();
          }
        }

        @Override
        public InputStream stream(ArrowReply reply) {
          throw new UnsupportedOperationException("A client sends no replies");
        }
      };

  private static byte[] readAvailable(InputStream in) throws IOException {
    byte[] message = new byte[in.available()];
    ByteStreams.readFully(in, message);
    return message;
  }

  private static ArrowReply of(byte[] message) throws IOException {
    CodedInputStream in = CodedInputStream.newInstance(message);
    int offset = 0;
    int length = 0;
    long rowCount = 0;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (WireFormat.getTagFieldNumber(tag)) {
        case ReadRowsResponse.ROW_COUNT_FIELD_NUMBER -> rowCount = in.readInt64();
        case ReadRowsResponse.ARROW_RECORD_BATCH_FIELD_NUMBER -> {
          int outer = in.pushLimit(in.readRawVarint32());
          for (int inner = in.readTag(); inner != 0; inner = in.readTag()) {
            if (WireFormat.getTagFieldNumber(inner)
                == ArrowRecordBatch.SERIALIZED_RECORD_BATCH_FIELD_NUMBER) {
              length = in.readRawVarint32();
              offset = in.getTotalBytesRead();
              in.skipRawBytes(length);
            } else {
              in.skipField(inner);
            }
          }
          in.popLimit(outer);
        }
        default -> in.skipField(tag);
      }
    }
    return new ArrowReply(message, offset, length, rowCount);
  }
}

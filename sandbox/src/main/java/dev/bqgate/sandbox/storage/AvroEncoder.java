package dev.bqgate.sandbox.storage;

import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.protobuf.ByteString;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.sandbox.format.AvroRows;
import java.io.IOException;
import java.util.List;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Encodes rows as blocks of Avro records. */
final class AvroEncoder implements RowEncoder {
  private final AvroRows writer;
  private final ByteString.Output block = ByteString.newOutput();
  private final Encoder encoder = EncoderFactory.get().directBinaryEncoder(block, null);

  AvroEncoder(List<Field> fields) {
    writer = new AvroRows(fields, true);
  }

  @Override
  public void add(List<?> row) throws IOException {
    writer.write(row, encoder);
  }

  @Override
  public long bufferedBytes() {
    return block.size();
  }

  @Override
  public void drainTo(ReadRowsResponse.Builder message, boolean first) {
    message.getAvroRowsBuilder().setSerializedBinaryRows(block.toByteString());
    if (first) {
      message.getAvroSchemaBuilder().setSchema(writer.schema().toString());
    }
    block.reset();
  }

  @Override
  public void close() {}
}

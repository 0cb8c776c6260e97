package dev.bqgate.driver.jdbc.result;

import dev.bqgate.driver.batch.ArrowWriter;
import dev.bqgate.driver.batch.Batch;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;

/** A result set's batches as the bytes of an Arrow IPC stream, encoded one message at a time. */
final class ArrowInput extends InputStream {
  private final BqgateResultSet source;
  private final ByteArrayOutputStream encoded = new ByteArrayOutputStream();
  private final ArrowWriter writer;
  private InputStream message = InputStream.nullInputStream();
  private boolean started;
  private boolean ended;

  ArrowInput(BqgateResultSet source) {
    this.source = source;
    this.writer = new ArrowWriter(encoded, source.metaData.fields());
  }

  @Override
  public int read() throws IOException {
    return hasBytes() ? message.read() : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    return hasBytes() ? message.read(target, offset, length) : -1;
  }

  @Override
  public void close() {
    source.close();
  }

  private boolean hasBytes() throws IOException {
    if (message.available() == 0 && !ended) {
      encodeNext();
      message = new ByteArrayInputStream(encoded.toByteArray());
      encoded.reset();
    }
    return message.available() > 0;
  }

  private void encodeNext() throws IOException {
    if (!started) {
      started = true;
      writer.writeSchema();
      return;
    }
    try {
      Batch batch = source.takeBatch();
      ended = batch == null;
      if (batch == null) {
        writer.writeEnd();
      } else {
        writer.writeBatch(batch);
      }
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}

package dev.bqgate.driver.remote.protocol;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.batch.ArrowSchema;
import dev.bqgate.driver.batch.ArrowWriter;
import dev.bqgate.driver.batch.Batch;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a call. On the wire it is any number of heartbeats, a kind, the length and text of
 * a JSON value and, for rows, an Arrow IPC stream. Each part shows where it ends, so a reply that
 * is cut is never taken for a short one.
 */
public record Reply<A>(A value, @Nullable Rows rows) {
  public static final String CONTENT_TYPE = "application/vnd.bqgate.reply";

  /** Sent about once a second until the answer is ready. */
  public static final int HEARTBEAT = 0;

  private static final int VALUE = 1;
  private static final int VALUE_AND_ROWS = 2;
  private static final int FAILURE = 3;

  public record Rows(List<Field> fields, List<Batch> batches) {}

  /** An exception. One that ended a batch has the counts of the statements before it. */
  private record Failure(
      String message, String state, int vendorCode, @Nullable List<Long> counts) {
    Failure {
      requireNonNull(message, "message");
      requireNonNull(state, "state");
    }

    static Failure of(SQLException e) {
      long[] counts = e instanceof BatchUpdateException batch ? batch.getLargeUpdateCounts() : null;
      return new Failure(
          String.valueOf(e.getMessage()),
          requireNonNullElse(e.getSQLState(), SqlState.INTERNAL.code()),
          e.getErrorCode(),
          counts == null ? null : Arrays.stream(counts).boxed().toList());
    }

    SQLException exception() {
      SQLException plain = SqlState.exception(message, state, vendorCode, null);
      return counts == null
          ? plain
          : new BatchUpdateException(
              message,
              state,
              vendorCode,
              counts.stream().mapToLong(Long::longValue).toArray(),
              plain);
    }
  }

  public static <A> Reply<A> of(A value) {
    return new Reply<>(value, null);
  }

  public void write(OutputStream out) throws IOException {
    writeValue(out, rows == null ? VALUE : VALUE_AND_ROWS, value);
    if (rows != null) {
      ArrowWriter arrow = new ArrowWriter(out, rows.fields());
      arrow.writeSchema();
      for (Batch batch : rows.batches()) {
        arrow.writeBatch(batch);
      }
      arrow.writeEnd();
    }
  }

  public static void writeFailure(OutputStream out, SQLException failure) throws IOException {
    writeValue(out, FAILURE, Failure.of(failure));
  }

  /**
   * Reads one whole reply.
   *
   * @throws SQLException the gateway's, with its class and SQLState
   * @throws IOException if the reply is cut or malformed
   */
  public static <A> Reply<A> read(InputStream stream, Class<A> answer)
      throws IOException, SQLException {
    DataInputStream in = new DataInputStream(stream);
    int kind;
    do {
      kind = in.readUnsignedByte();
    } while (kind == HEARTBEAT);
    int length = in.readInt();
    if (kind > FAILURE || length < 0) {
      throw new IOException("The reply is malformed");
    }
    byte[] json = in.readNBytes(length);
    if (json.length < length) {
      throw new EOFException("The reply was cut short");
    }
    if (kind == FAILURE) {
      throw WireJson.read(json, Failure.class).exception();
    }
    return new Reply<>(WireJson.read(json, answer), kind == VALUE_AND_ROWS ? readRows(in) : null);
  }

  private static Rows readRows(InputStream in) throws IOException {
    ArrowSchema schema = ArrowSchema.read(in);
    List<Batch> batches = new ArrayList<>();
    for (Batch batch; (batch = schema.readBatch(in)) != null; ) {
      batches.add(batch);
    }
    return new Rows(schema.fields(), batches);
  }

  private static void writeValue(OutputStream out, int kind, Object value) throws IOException {
    byte[] json = WireJson.write(value);
    out.write(ByteBuffer.allocate(5).put((byte) kind).putInt(json.length).array());
    out.write(json);
  }
}

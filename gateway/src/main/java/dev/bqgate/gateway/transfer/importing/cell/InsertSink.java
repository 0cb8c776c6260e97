package dev.bqgate.gateway.transfer.importing.cell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bqgate.dialect.type.Interval;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.TimeText;
import dev.bqgate.driver.backend.Cancellation;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;

/** Writes rows by a batched INSERT. */
public final class InsertSink implements RowSink {
  public static final int BATCH_ROWS = 1000;
  private static final int BATCH_BYTES = 4 << 20;

  // Some drivers would move an earlier day into the Julian calendar. As text it keeps its name.
  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
  private static final long FIRST_GREGORIAN_MICRO = FIRST_GREGORIAN_DAY * Micros.PER_DAY;

  private final PreparedStatement insert;
  private final int[] nullTypes;
  private final Cancellation.Registration cancelling;
  private int parameter;
  private int rows;
  private long bytes;

  public InsertSink(
      PreparedStatement insert, List<TargetColumn> columns, Cancellation cancellation) {
    this.insert = insert;
    this.nullTypes = columns.stream().mapToInt(column -> column.kind().jdbcType()).toArray();
    this.cancelling = Stop.onCancel(cancellation, insert::cancel);
  }

  @Override
  public void startRow() {
    parameter = 0;
  }

  @Override
  public void putNull() throws SQLException {
    int type = nullTypes[parameter];
    insert.setNull(++parameter, type);
  }

  @Override
  public void putBoolean(boolean value) throws SQLException {
    insert.setBoolean(++parameter, value);
  }

  @Override
  public void putInteger(long value, ColumnKind width) throws SQLException {
    insert.setLong(++parameter, value);
  }

  @Override
  public void putDecimal(BigDecimal value) throws SQLException {
    insert.setBigDecimal(++parameter, value.scale() < 0 ? value.setScale(0) : value);
  }

  @Override
  public void putReal(float value) throws SQLException {
    insert.setFloat(++parameter, value);
  }

  @Override
  public void putDouble(double value) throws SQLException {
    insert.setDouble(++parameter, value);
  }

  @Override
  public void putText(ByteBuffer utf8) throws SQLException {
    bytes += utf8.remaining();
    insert.setString(
        ++parameter,
        new String(utf8.array(), utf8.arrayOffset() + utf8.position(), utf8.remaining(), UTF_8));
  }

  @Override
  public void putJson(ByteBuffer utf8, ColumnKind form) throws SQLException {
    putBytes(utf8);
  }

  @Override
  public void putBytes(ByteBuffer value) throws SQLException {
    byte[] copy = new byte[value.remaining()];
    value.get(copy);
    bytes += copy.length;
    insert.setBytes(++parameter, copy);
  }

  @Override
  public void putUuid(UUID value) throws SQLException {
    insert.setObject(++parameter, value);
  }

  @Override
  public void putDate(int epochDay) throws SQLException {
    insert.setObject(
        ++parameter,
        epochDay < FIRST_GREGORIAN_DAY ? TimeText.date(epochDay) : LocalDate.ofEpochDay(epochDay));
  }

  @Override
  public void putTime(long micros) throws SQLException {
    insert.setObject(++parameter, Micros.toTime(micros));
  }

  @Override
  public void putDateTime(long micros) throws SQLException {
    insert.setObject(
        ++parameter,
        micros < FIRST_GREGORIAN_MICRO ? TimeText.dateTime(micros) : Micros.toDateTime(micros));
  }

  @Override
  public void putInstant(long micros) throws SQLException {
    insert.setObject(
        ++parameter,
        micros < FIRST_GREGORIAN_MICRO
            ? TimeText.dateTime(micros) + "+00:00"
            : Micros.toDateTime(micros).atOffset(ZoneOffset.UTC));
  }

  @Override
  public void putInterval(Interval value) {
    throw new IllegalStateException("Only PostgreSQL has a column for any interval");
  }

  @Override
  public void endRow() throws SQLException {
    insert.addBatch();
    if (++rows == BATCH_ROWS || bytes >= BATCH_BYTES) {
      finish();
    }
  }

  @Override
  public void finish() throws SQLException {
    if (rows > 0) {
      insert.executeBatch();
    }
    rows = 0;
    bytes = 0;
  }

  @Override
  public void close() throws SQLException {
    cancelling.close();
    insert.close();
  }
}

package dev.bqgate.sandbox.storage;

import static dev.bqgate.sandbox.format.Decimals.unscaled;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.bigquery.storage.v1.ArrowSerializationOptions.CompressionCodec;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.protobuf.ByteString;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.Interval;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.format.Ranges;
import java.io.IOException;
import java.nio.channels.Channels;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.compression.ZstdCompressionCodec;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/** Encodes rows as Arrow record batches, with Apache Arrow's own library. */
final class ArrowEncoder implements RowEncoder {
  private static final int FIRST_CAPACITY = 64;

  /** Stores a value that is not NULL. A slot that is never set is NULL. */
  private interface Setter {
    void set(int index, Object value);
  }

  private final List<Field> fields;
  private final BufferAllocator allocator = new RootAllocator();
  private final VectorSchemaRoot root;
  private final VectorUnloader unloader;
  private final Setter[] columns;
  private int rows;
  private long bytes;

  ArrowEncoder(List<Field> fields, CompressionCodec compression) {
    this.fields = fields;
    root = VectorSchemaRoot.create(ArrowSchemas.of(fields), allocator);
    root.getFieldVectors().forEach(vector -> vector.setInitialCapacity(FIRST_CAPACITY));
    root.allocateNew();
    unloader =
        switch (compression) {
          case LZ4_FRAME -> new VectorUnloader(root, true, new Lz4FrameCodec(), true);
          case ZSTD -> new VectorUnloader(root, true, new ZstdCompressionCodec(1), true);
          default -> new VectorUnloader(root);
        };
    columns = setters(fields.stream().map(Field::type).toList(), root.getFieldVectors());
  }

  /** Arrow's library reaches into {@code java.nio}, and fails obscurely where it may not. */
  static void requireAccess() {
    if (!Object.class.getModule().isOpen("java.nio", ArrowEncoder.class.getModule())) {
      throw new ApiException(
          412,
          "failedPrecondition",
          "To serve Arrow, the sandbox's JVM needs --add-opens=java.base/java.nio=ALL-UNNAMED");
    }
  }

  @Override
  public void add(List<?> row) {
    setAll(columns, rows++, row);
  }

  @Override
  public long bufferedBytes() {
    return bytes + (long) rows * columns.length * Long.BYTES;
  }

  @Override
  public void drainTo(ReadRowsResponse.Builder message, boolean first) throws IOException {
    root.setRowCount(rows);
    try (ArrowRecordBatch batch = unloader.getRecordBatch();
        ByteString.Output out = ByteString.newOutput((int) batch.computeBodyLength() + 4096)) {
      MessageSerializer.serialize(new WriteChannel(Channels.newChannel(out)), batch);
      message.getArrowRecordBatchBuilder().setSerializedRecordBatch(out.toByteString());
    }
    if (first) {
      message.getArrowSchemaBuilder().setSerializedSchema(ArrowSchemas.serialize(fields));
    }
    root.getFieldVectors().forEach(FieldVector::reset);
    rows = 0;
    bytes = 0;
  }

  @Override
  public void close() {
    root.close();
    allocator.close();
  }

  private Setter[] setters(List<SqlType> types, List<FieldVector> vectors) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> setter(types.get(i), vectors.get(i)))
        .toArray(Setter[]::new);
  }

  private Setter setter(SqlType type, FieldVector vector) {
    return switch (type.kind()) {
      case INT64 -> (i, value) -> ((BigIntVector) vector).setSafe(i, (Long) value);
      case FLOAT64 -> (i, value) -> ((Float8Vector) vector).setSafe(i, (Double) value);
      case BOOL -> (i, value) -> ((BitVector) vector).setSafe(i, (Boolean) value ? 1 : 0);
      case NUMERIC ->
          (i, value) -> ((DecimalVector) vector).setBigEndianSafe(i, unscaled(type, value));
      case BIGNUMERIC ->
          (i, value) -> ((Decimal256Vector) vector).setBigEndianSafe(i, unscaled(type, value));
      case STRING, JSON, GEOGRAPHY ->
          (i, value) -> setBytes(vector, i, ((String) value).getBytes(UTF_8));
      case BYTES -> (i, value) -> setBytes(vector, i, (byte[]) value);
      case DATE ->
          (i, value) -> ((DateDayVector) vector).setSafe(i, (int) ((LocalDate) value).toEpochDay());
      case TIME ->
          (i, value) -> ((TimeMicroVector) vector).setSafe(i, Micros.of((LocalTime) value));
      case DATETIME ->
          (i, value) -> ((TimeStampVector) vector).setSafe(i, Micros.of((LocalDateTime) value));
      case TIMESTAMP ->
          (i, value) -> ((TimeStampVector) vector).setSafe(i, Micros.of((Instant) value));
      case INTERVAL ->
          (i, value) -> setInterval((IntervalMonthDayNanoVector) vector, i, (Interval) value);
      case RANGE -> {
        SqlType element = ((SqlType.Range) type).element();
        Setter bounds = struct(List.of(element, element), (StructVector) vector);
        yield (i, value) -> bounds.set(i, Ranges.toRecord(value));
      }
      case STRUCT ->
          struct(
              ((SqlType.Struct) type).fields().stream().map(Field::type).toList(),
              (StructVector) vector);
      case ARRAY -> list(((SqlType.Array) type).element(), (ListVector) vector);
    };
  }

  private Setter struct(List<SqlType> types, StructVector vector) {
    Setter[] parts = setters(types, vector.getChildrenFromFields());
    return (index, value) -> {
      vector.setIndexDefined(index);
      setAll(parts, index, (List<?>) value);
    };
  }

  private Setter list(SqlType elementType, ListVector vector) {
    Setter element = setter(elementType, vector.getDataVector());
    return (index, value) -> {
      List<?> values = (List<?>) value;
      int offset = vector.startNewValue(index);
      for (Object item : values) {
        element.set(offset++, item);
      }
      vector.endValue(index, values.size());
      bytes += (long) values.size() * Long.BYTES;
    };
  }

  private void setBytes(FieldVector vector, int index, byte[] value) {
    ((BaseVariableWidthVector) vector).setSafe(index, value);
    bytes += value.length;
  }

  private static void setAll(Setter[] setters, int index, List<?> values) {
    for (int i = 0; i < setters.length; i++) {
      Object value = values.get(i);
      if (value != null) {
        setters[i].set(index, value);
      }
    }
  }

  private static void setInterval(IntervalMonthDayNanoVector vector, int index, Interval value) {
    if (Math.abs(value.micros()) > Long.MAX_VALUE / 1000) {
      throw new ApiException(
          416, "outOfRange", "The INTERVAL " + value + " does not fit Arrow's nanoseconds");
    }
    vector.setSafe(index, value.months(), value.days(), value.micros() * 1000);
  }
}

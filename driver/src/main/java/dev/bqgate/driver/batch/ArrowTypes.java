package dev.bqgate.driver.batch;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.batch.Layout.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.IntervalUnit;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/** Maps fields to Arrow's and back, with the markers that Storage Read uses for its own types. */
final class ArrowTypes {
  private static final String EXTENSION = "ARROW:extension:name";
  private static final String GOOGLE_TYPE = "google:sqlType";
  private static final String SIZE = "bqgate:size";
  private static final String DESCRIPTION = "bqgate:description";
  // BigQuery nests 15 records deep, and each may be repeated.
  private static final int MAX_DEPTH = 64;

  /** A field as an Arrow schema has it. */
  record Stored(Field field, Layout layout) {}

  private ArrowTypes() {}

  static int write(FlatBufferBuilder builder, Field field) {
    SqlType type = field.type();
    int[] children = Layout.partsOf(type).stream().mapToInt(part -> write(builder, part)).toArray();
    int[] metadata =
        metadata(field).entrySet().stream()
            .mapToInt(
                e ->
                    KeyValue.createKeyValue(
                        builder,
                        builder.createString(e.getKey()),
                        builder.createString(e.getValue())))
            .toArray();
    return org.apache.arrow.flatbuf.Field.createField(
        builder,
        builder.createString(field.name()),
        !field.required(),
        typeCode(type.kind()),
        writeType(builder, type),
        0,
        builder.createVectorOfTables(children),
        builder.createVectorOfTables(metadata));
  }

  static Stored read(org.apache.arrow.flatbuf.Field arrow, int depth) {
    if (depth > MAX_DEPTH || arrow.dictionary() != null) {
      throw unsupported(arrow);
    }
    List<Stored> parts = new ArrayList<>();
    for (int i = 0; i < arrow.childrenLength(); i++) {
      parts.add(read(arrow.children(i), depth + 1));
    }
    Map<String, String> metadata = new HashMap<>();
    for (int i = 0; i < arrow.customMetadataLength(); i++) {
      metadata.put(arrow.customMetadata(i).key(), arrow.customMetadata(i).value());
    }
    SqlType type = readType(arrow, metadata, parts.stream().map(Stored::field).toList());
    Layout standard = Layout.of(type);
    Storage storage =
        arrow.typeType() == Type.Interval ? Storage.MONTH_DAY_NANO : standard.storage();
    return new Stored(
        new Field(
            Objects.toString(arrow.name(), ""), type, !arrow.nullable(), metadata.get(DESCRIPTION)),
        new Layout(storage, standard.scale(), parts.stream().map(Stored::layout).toList()));
  }

  private static Map<String, String> metadata(Field field) {
    Map<String, String> metadata = new TreeMap<>();
    TypeKind kind = field.type().kind();
    switch (kind) {
      case DATETIME, GEOGRAPHY, JSON, INTERVAL ->
          metadata.put(EXTENSION, GOOGLE_TYPE + ":" + kind.name().toLowerCase(Locale.ROOT));
      case RANGE -> metadata.put(GOOGLE_TYPE, "range");
      default -> {}
    }
    if (field.type() instanceof SqlType.Scalar scalar && scalar.size() > 0) {
      metadata.put(SIZE, Long.toString(scalar.size()));
    }
    if (field.description() != null) {
      metadata.put(DESCRIPTION, field.description());
    }
    return metadata;
  }

  private static byte typeCode(TypeKind kind) {
    return switch (kind) {
      case INT64 -> Type.Int;
      case FLOAT64 -> Type.FloatingPoint;
      case BOOL -> Type.Bool;
      case NUMERIC, BIGNUMERIC -> Type.Decimal;
      case STRING, JSON, GEOGRAPHY, INTERVAL -> Type.Utf8;
      case BYTES -> Type.Binary;
      case DATE -> Type.Date;
      case TIME -> Type.Time;
      case DATETIME, TIMESTAMP -> Type.Timestamp;
      case ARRAY -> Type.List;
      case STRUCT, RANGE -> Type.Struct_;
    };
  }

  private static int writeType(FlatBufferBuilder builder, SqlType type) {
    return switch (type.kind()) {
      case INT64 -> Int.createInt(builder, 64, true);
      case FLOAT64 -> FloatingPoint.createFloatingPoint(builder, Precision.DOUBLE);
      case NUMERIC, BIGNUMERIC -> {
        SqlType.Scalar decimal = (SqlType.Scalar) type;
        int bits = Layout.of(type).storage().width * 8;
        yield Decimal.createDecimal(
            builder, Math.min(decimal.precision(), 76), decimal.scale(), bits);
      }
      case DATE -> Date.createDate(builder, DateUnit.DAY);
      case TIME -> Time.createTime(builder, TimeUnit.MICROSECOND, 64);
      case DATETIME -> Timestamp.createTimestamp(builder, TimeUnit.MICROSECOND, 0);
      case TIMESTAMP ->
          Timestamp.createTimestamp(builder, TimeUnit.MICROSECOND, builder.createString("UTC"));
      default -> {
        builder.startTable(0);
        yield builder.endTable();
      }
    };
  }

  private static SqlType readType(
      org.apache.arrow.flatbuf.Field arrow, Map<String, String> metadata, List<Field> parts) {
    if (arrow.typeType() == Type.List) {
      return new SqlType.Array(parts.get(0).type());
    }
    if (arrow.typeType() == Type.Struct_) {
      return "range".equals(metadata.get(GOOGLE_TYPE))
          ? new SqlType.Range((SqlType.Scalar) parts.get(0).type())
          : new SqlType.Struct(parts);
    }
    if (arrow.typeType() == Type.Decimal) {
      Decimal decimal = (Decimal) arrow.type(new Decimal());
      if ((decimal.bitWidth() != 128 && decimal.bitWidth() != 256)
          || decimal.scale() < 0
          || decimal.scale() > 76) {
        throw unsupported(arrow);
      }
      SqlType.Scalar plain = decimal.bitWidth() == 128 ? SqlType.NUMERIC : SqlType.BIGNUMERIC;
      boolean sized =
          metadata.containsKey(SIZE)
              || decimal.scale() != plain.scale()
              || decimal.precision() < plain.precision() - 1;
      return sized
          ? new SqlType.Scalar(plain.kind(), Math.max(1, decimal.precision()), decimal.scale())
          : plain;
    }
    TypeKind kind = readScalarKind(arrow, metadata.getOrDefault(EXTENSION, ""));
    if (kind == null) {
      throw unsupported(arrow);
    }
    return new SqlType.Scalar(kind, Long.parseLong(metadata.getOrDefault(SIZE, "0")), 0);
  }

  private static @Nullable TypeKind readScalarKind(
      org.apache.arrow.flatbuf.Field arrow, String extension) {
    return switch (arrow.typeType()) {
      case Type.Bool -> TypeKind.BOOL;
      case Type.Binary -> TypeKind.BYTES;
      case Type.Int -> ((Int) arrow.type(new Int())).bitWidth() == 64 ? TypeKind.INT64 : null;
      case Type.FloatingPoint ->
          ((FloatingPoint) arrow.type(new FloatingPoint())).precision() == Precision.DOUBLE
              ? TypeKind.FLOAT64
              : null;
      case Type.Date ->
          ((Date) arrow.type(new Date())).unit() == DateUnit.DAY ? TypeKind.DATE : null;
      case Type.Time ->
          ((Time) arrow.type(new Time())).unit() == TimeUnit.MICROSECOND ? TypeKind.TIME : null;
      case Type.Timestamp -> {
        Timestamp timestamp = (Timestamp) arrow.type(new Timestamp());
        boolean zoned = timestamp.timezone() != null && !timestamp.timezone().isEmpty();
        yield onlyIf(
            timestamp.unit() == TimeUnit.MICROSECOND,
            zoned ? TypeKind.TIMESTAMP : TypeKind.DATETIME);
      }
      case Type.Interval -> {
        var interval = new org.apache.arrow.flatbuf.Interval();
        arrow.type(interval);
        yield onlyIf(interval.unit() == IntervalUnit.MONTH_DAY_NANO, TypeKind.INTERVAL);
      }
      case Type.Utf8 ->
          switch (extension) {
            case GOOGLE_TYPE + ":json" -> TypeKind.JSON;
            case GOOGLE_TYPE + ":geography" -> TypeKind.GEOGRAPHY;
            case GOOGLE_TYPE + ":interval" -> TypeKind.INTERVAL;
            default -> TypeKind.STRING;
          };
      default -> null;
    };
  }

  private static @Nullable TypeKind onlyIf(boolean exact, TypeKind kind) {
    return exact ? kind : null;
  }

  private static IllegalArgumentException unsupported(org.apache.arrow.flatbuf.Field arrow) {
    return new IllegalArgumentException(
        "column " + arrow.name() + " has an Arrow type that BigQuery does not use");
  }
}

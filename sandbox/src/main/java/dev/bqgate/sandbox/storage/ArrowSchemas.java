package dev.bqgate.sandbox.storage;

import com.google.protobuf.ByteString;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.sandbox.format.Ranges;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** The Arrow types under which BigQuery sends its own. */
final class ArrowSchemas {
  private static final String EXTENSION = "ARROW:extension:name";
  private static final int MAX_DECIMAL_DIGITS = 76;

  private ArrowSchemas() {}

  static Schema of(List<Field> fields) {
    return new Schema(children(fields));
  }

  static ByteString serialize(List<Field> fields) {
    return ByteString.copyFrom(of(fields).serializeAsMessage());
  }

  private static List<org.apache.arrow.vector.types.pojo.Field> children(List<Field> fields) {
    return fields.stream().map(ArrowSchemas::field).toList();
  }

  private static org.apache.arrow.vector.types.pojo.Field field(Field field) {
    SqlType type = field.type();
    List<Field> parts = List.of();
    if (type instanceof SqlType.Array array) {
      parts = List.of(Field.of("item", array.element()));
    } else if (type instanceof SqlType.Struct struct) {
      parts = struct.fields();
    } else if (type instanceof SqlType.Range range) {
      parts = Ranges.fields(range);
    }
    boolean nullable = !field.required() && !(type instanceof SqlType.Array);
    return new org.apache.arrow.vector.types.pojo.Field(
        field.name(),
        new FieldType(nullable, arrowType(type), null, metadata(type)),
        children(parts));
  }

  private static ArrowType arrowType(SqlType type) {
    return switch (type.kind()) {
      case INT64 -> new ArrowType.Int(64, true);
      case FLOAT64 -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case BOOL -> ArrowType.Bool.INSTANCE;
      case NUMERIC -> decimal((SqlType.Scalar) type, 128);
      case BIGNUMERIC -> decimal((SqlType.Scalar) type, 256);
      case STRING, JSON, GEOGRAPHY -> ArrowType.Utf8.INSTANCE;
      case BYTES -> ArrowType.Binary.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, 64);
      case DATETIME -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
      case ARRAY -> ArrowType.List.INSTANCE;
      case STRUCT, RANGE -> ArrowType.Struct.INSTANCE;
    };
  }

  private static ArrowType decimal(SqlType.Scalar type, int bits) {
    return new ArrowType.Decimal(
        Math.min(type.precision(), MAX_DECIMAL_DIGITS), type.scale(), bits);
  }

  private static Map<String, String> metadata(SqlType type) {
    return switch (type.kind()) {
      case DATETIME -> Map.of(EXTENSION, "google:sqlType:datetime");
      case GEOGRAPHY -> Map.of(EXTENSION, "google:sqlType:geography");
      case JSON -> Map.of(EXTENSION, "google:sqlType:json");
      case INTERVAL -> Map.of(EXTENSION, "google:sqlType:interval");
      case RANGE -> Map.of("google:sqlType", "range");
      default -> Map.of();
    };
  }
}

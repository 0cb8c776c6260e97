package dev.bqgate.sandbox.format;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.sandbox.fault.ApiException;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaParseException;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;

/** Writes rows as the Avro records of an extract or a read session. */
public final class AvroRows implements DatumWriter<List<?>> {
  private final List<Field> fields;
  private final boolean logicalTypes;
  private final Schema schema;

  /** Without logical types, DATE and TIME are written as text. DATETIME always is. */
  public AvroRows(List<Field> fields, boolean logicalTypes) {
    this.fields = fields;
    this.logicalTypes = logicalTypes;
    try {
      this.schema = record("Root", fields);
    } catch (SchemaParseException e) {
      throw ApiException.invalid("A column's name is not valid in Avro: " + e.getMessage());
    }
  }

  public Schema schema() {
    return schema;
  }

  /** Does nothing: the schema follows from the fields. */
  @Override
  public void setSchema(Schema ignored) {}

  @Override
  public void write(List<?> row, Encoder out) throws IOException {
    writeRecord(fields, row, out);
  }

  private Schema record(String name, List<Field> members) {
    List<Schema.Field> avroFields = new ArrayList<>();
    for (Field field : members) {
      Schema type = schemaOf(name + "_" + avroFields.size(), field.type());
      Schema declared =
          isNullable(field) ? Schema.createUnion(Schema.create(Schema.Type.NULL), type) : type;
      avroFields.add(new Schema.Field(field.name(), declared, field.description()));
    }
    return Schema.createRecord(name, null, null, false, avroFields);
  }

  private Schema schemaOf(String name, SqlType type) {
    return switch (type.kind()) {
      case INT64 -> Schema.create(Schema.Type.LONG);
      case FLOAT64 -> Schema.create(Schema.Type.DOUBLE);
      case BOOL -> Schema.create(Schema.Type.BOOLEAN);
      case STRING -> Schema.create(Schema.Type.STRING);
      case BYTES -> Schema.create(Schema.Type.BYTES);
      case NUMERIC, BIGNUMERIC -> {
        SqlType.Scalar decimal = (SqlType.Scalar) type;
        yield LogicalTypes.decimal(decimal.precision(), decimal.scale())
            .addToSchema(Schema.create(Schema.Type.BYTES));
      }
      case DATE ->
          logicalTypes
              ? LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT))
              : text("sqlType", "DATE");
      case TIME ->
          logicalTypes
              ? LogicalTypes.timeMicros().addToSchema(Schema.create(Schema.Type.LONG))
              : text("sqlType", "TIME");
      case DATETIME -> text("logicalType", "datetime");
      case TIMESTAMP -> LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case JSON, GEOGRAPHY -> text("sqlType", type.kind().name());
      case INTERVAL -> throw ApiException.notImplemented("INTERVAL in Avro");
      case RANGE -> record(name, Ranges.fields(type));
      case STRUCT -> record(name, ((SqlType.Struct) type).fields());
      case ARRAY -> Schema.createArray(schemaOf(name, ((SqlType.Array) type).element()));
    };
  }

  private void writeRecord(List<Field> members, List<?> values, Encoder out) throws IOException {
    for (int i = 0; i < members.size(); i++) {
      Object value = values.get(i);
      if (isNullable(members.get(i))) {
        out.writeIndex(value == null ? 0 : 1);
      }
      if (value != null) {
        writeValue(members.get(i).type(), value, out);
      }
    }
  }

  private void writeValue(SqlType type, Object value, Encoder out) throws IOException {
    if (!logicalTypes && (value instanceof LocalDate || value instanceof LocalTime)) {
      out.writeString(TextValues.format(type, value));
      return;
    }
    switch (type.kind()) {
      case INT64 -> out.writeLong((Long) value);
      case FLOAT64 -> out.writeDouble((Double) value);
      case BOOL -> out.writeBoolean((Boolean) value);
      case BYTES -> out.writeBytes((byte[]) value);
      case NUMERIC, BIGNUMERIC -> out.writeBytes(Decimals.unscaled(type, value));
      case DATE -> out.writeInt((int) ((LocalDate) value).toEpochDay());
      case TIME -> out.writeLong(Micros.of((LocalTime) value));
      case TIMESTAMP -> out.writeLong(Micros.of((Instant) value));
      case RANGE -> writeRecord(Ranges.fields(type), Ranges.toRecord(value), out);
      case STRUCT -> writeRecord(((SqlType.Struct) type).fields(), (List<?>) value, out);
      case ARRAY -> {
        out.writeArrayStart();
        out.setItemCount(((List<?>) value).size());
        for (Object item : (List<?>) value) {
          out.startItem();
          writeValue(((SqlType.Array) type).element(), item, out);
        }
        out.writeArrayEnd();
      }
      default -> out.writeString(TextValues.format(type, value));
    }
  }

  private static boolean isNullable(Field field) {
    return !field.required() && !(field.type() instanceof SqlType.Array);
  }

  private static Schema text(String property, String value) {
    Schema schema = Schema.create(Schema.Type.STRING);
    schema.addProp(property, value);
    return schema;
  }
}

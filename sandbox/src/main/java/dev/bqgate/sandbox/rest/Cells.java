package dev.bqgate.sandbox.rest;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.ValueText;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows in BigQuery's {@code f} and {@code v} form. The constants differ in TIMESTAMP alone.
 */
enum Cells {
  FLOAT64,
  INT64,
  ISO8601_STRING;

  /** The form that a request's {@code formatOptions} ask for. */
  static Cells of(boolean useInt64Timestamp, String timestampOutputFormat) {
    for (Cells form : values()) {
      if (form.name().equals(timestampOutputFormat)) {
        return form;
      }
    }
    return useInt64Timestamp ? INT64 : FLOAT64;
  }

  void writeRow(List<Field> fields, List<?> row, JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeArrayFieldStart("f");
    for (int i = 0; i < fields.size(); i++) {
      writeCell(fields.get(i).type(), row.get(i), out);
    }
    out.writeEndArray();
    out.writeEndObject();
  }

  private void writeCell(SqlType type, @Nullable Object value, JsonGenerator out)
      throws IOException {
    out.writeStartObject();
    out.writeFieldName("v");
    if (value == null) {
      out.writeNull();
    } else if (type instanceof SqlType.Struct struct) {
      writeRow(struct.fields(), (List<?>) value, out);
    } else if (type instanceof SqlType.Array array) {
      out.writeStartArray();
      for (Object item : (List<?>) value) {
        writeCell(array.element(), item, out);
      }
      out.writeEndArray();
    } else {
      out.writeString(text(type, value));
    }
    out.writeEndObject();
  }

  private String text(SqlType type, Object value) {
    return switch (type.kind()) {
      case TIMESTAMP -> timestamp((Instant) value);
      case DATETIME -> ValueText.format(type, value).replace(' ', 'T');
      case RANGE -> {
        SqlType element = ((SqlType.Range) type).element();
        RangeValue range = (RangeValue) value;
        yield "[" + bound(element, range.start()) + ", " + bound(element, range.end()) + ")";
      }
      default -> ValueText.format(type, value);
    };
  }

  private String bound(SqlType type, @Nullable Object value) {
    return value == null ? "UNBOUNDED" : text(type, value);
  }

  private String timestamp(Instant value) {
    return switch (this) {
      case FLOAT64 -> Double.toString(Micros.of(value) / (double) Micros.PER_SECOND);
      case INT64 -> Long.toString(Micros.of(value));
      case ISO8601_STRING -> value.toString();
    };
  }
}

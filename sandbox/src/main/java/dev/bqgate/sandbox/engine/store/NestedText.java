package dev.bqgate.sandbox.engine.store;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.bqgate.dialect.type.SqlType;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON in which arrays and structs of encoded values cross between Java and DuckDB. */
final class NestedText {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private NestedText() {}

  static String write(SqlType type, Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      write(json, type, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(JsonGenerator json, SqlType type, @Nullable Object value)
      throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (type instanceof SqlType.Array array) {
      json.writeStartArray();
      for (Object element : (List<?>) value) {
        write(json, array.element(), element);
      }
      json.writeEndArray();
    } else if (type instanceof SqlType.Struct struct) {
      json.writeStartObject();
      for (int i = 0; i < struct.fields().size(); i++) {
        json.writeFieldName("f" + i);
        write(json, struct.fields().get(i).type(), ((List<?>) value).get(i));
      }
      json.writeEndObject();
    } else {
      // As strings, numbers reach DuckDB without passing through a double.
      Object stored = Encoding.encode(type, value);
      json.writeString(
          stored instanceof BigDecimal decimal ? decimal.toPlainString() : stored.toString());
    }
  }

  static Object read(SqlType type, String text) {
    try (JsonParser json = JSON.createParser(text)) {
      json.nextToken();
      return requireNonNull(read(json, type));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable Object read(JsonParser json, SqlType type) throws IOException {
    if (json.currentToken() == JsonToken.VALUE_NULL) {
      return null;
    }
    return switch (type.kind()) {
      case ARRAY, STRUCT -> {
        List<@Nullable Object> parts = new ArrayList<>();
        while (!json.nextValue().isStructEnd()) {
          parts.add(read(json, Values.partType(type, parts.size())));
        }
        yield parts;
      }
      case INT64, DATE, TIME, DATETIME, TIMESTAMP -> Encoding.decode(type, json.getLongValue());
      case FLOAT64 -> Double.valueOf(json.getText());
      case BOOL -> json.getBooleanValue();
      case NUMERIC -> new BigDecimal(json.getText());
      default -> Encoding.decode(type, json.getText());
    };
  }
}

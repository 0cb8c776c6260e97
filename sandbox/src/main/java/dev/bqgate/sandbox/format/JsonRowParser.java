package dev.bqgate.sandbox.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.sandbox.http.Json;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a JSON object as a row. A bad one is an {@link IllegalArgumentException}.
 *
 * @param jsonIsText whether a JSON column's value comes inside a string, as it does when streamed
 */
public record JsonRowParser(
    List<Field> fields, TextValues text, boolean ignoreUnknown, boolean jsonIsText) {

  /** A value that does not suit its field. */
  public static final class BadField extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final String field;

    BadField(String field, String message) {
      super(message);
      this.field = field;
    }

    public String field() {
      return field;
    }
  }

  public List<?> parse(String json) {
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      parser.nextToken();
      List<?> row = readRecord(fields, parser, "");
      if (parser.nextToken() != null) {
        throw new IllegalArgumentException("More follows the row on its line.");
      }
      return row;
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<?> readRecord(List<Field> members, JsonParser parser, String path)
      throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      throw new BadField(path, "A JSON object was expected, but got: " + parser.getText());
    }
    @Nullable Object[] values = new Object[members.size()];
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      int index = Field.indexOf(members, name);
      String fieldPath = path.isEmpty() ? name : path + "." + name;
      JsonToken token = parser.nextToken();
      if (index < 0 && !ignoreUnknown) {
        throw new BadField(fieldPath, "No such field: " + fieldPath + ".");
      } else if (index < 0) {
        parser.skipChildren();
      } else if (token != JsonToken.VALUE_NULL || isInlineJson(members.get(index).type())) {
        values[index] = readValue(members.get(index).type(), parser, fieldPath);
      }
    }
    return Arrays.asList(values);
  }

  private Object readValue(SqlType type, JsonParser parser, String path) throws IOException {
    JsonToken token = parser.currentToken();
    if (type instanceof SqlType.Array array) {
      return readArray(array.element(), parser, path);
    }
    if (type instanceof SqlType.Struct struct) {
      return readRecord(struct.fields(), parser, path);
    }
    if (type instanceof SqlType.Range range) {
      return Ranges.fromRecord(readRecord(Ranges.fields(range), parser, path));
    }
    if (isInlineJson(type)) {
      return copy(parser);
    }
    if (token.isStructStart()) {
      String what =
          token == JsonToken.START_ARRAY
              ? "Array specified for non-repeated"
              : "JSON object specified for non-record";
      throw new BadField(path, what + " field: " + path + ".");
    }
    try {
      return text.parse(type, parser.getText());
    } catch (IllegalArgumentException e) {
      String message =
          type.kind() == TypeKind.INT64
              ? "Cannot convert value to integer (bad value): " + parser.getText()
              : String.valueOf(e.getMessage());
      throw new BadField(path, message);
    }
  }

  private List<Object> readArray(SqlType element, JsonParser parser, String path)
      throws IOException {
    if (parser.currentToken() != JsonToken.START_ARRAY) {
      throw new BadField(
          path, "Repeated field must be imported as a JSON array. Field: " + path + ".");
    }
    List<Object> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (parser.currentToken() == JsonToken.VALUE_NULL && !isInlineJson(element)) {
        throw new BadField(
            path, "Only optional fields can be set to NULL. Field: " + path + "; Value: NULL");
      }
      items.add(readValue(element, parser, path));
    }
    return items;
  }

  /** Inline, a null is the JSON value null. Only a missing key is SQL's NULL. */
  private boolean isInlineJson(SqlType type) {
    return type.kind() == TypeKind.JSON && !jsonIsText;
  }

  /** The text of the value at the parser, with every digit of its numbers. */
  private static String copy(JsonParser parser) throws IOException {
    StringWriter json = new StringWriter();
    try (JsonGenerator out = Json.MAPPER.createGenerator(json)) {
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (token.isNumeric()) {
          out.writeNumber(parser.getText());
        } else {
          out.copyCurrentEvent(parser);
        }
      } while (depth > 0 && parser.nextToken() != null);
    }
    return json.toString();
  }
}

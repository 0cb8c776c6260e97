package dev.bqgate.sandbox.format.destination;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.ValueText;
import dev.bqgate.sandbox.format.Ranges;
import dev.bqgate.sandbox.format.TextFiles;
import dev.bqgate.sandbox.format.TextValues;
import dev.bqgate.sandbox.http.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Newline-delimited JSON, which leaves NULL fields out and quotes integers.
 *
 * @param scalarsAsText whether every scalar is written as a string of its plain text
 */
record JsonDestination(List<Field> fields, boolean gzip, boolean scalarsAsText)
    implements DestinationFormat {
  @Override
  public void write(Iterator<? extends List<?>> rows, Path file) throws IOException {
    try (JsonGenerator out = Json.MAPPER.createGenerator(TextFiles.create(file, gzip))) {
      out.setRootValueSeparator(null).setCharacterEscapes(new MarkupEscapes());
      while (rows.hasNext()) {
        writeRecord(fields, rows.next(), out);
        out.writeRaw('\n');
      }
    }
  }

  private void writeRecord(List<Field> members, List<?> values, JsonGenerator out)
      throws IOException {
    out.writeStartObject();
    for (int i = 0; i < members.size(); i++) {
      Object value = values.get(i);
      if (value != null) {
        out.writeFieldName(members.get(i).name());
        writeValue(members.get(i).type(), value, out);
      }
    }
    out.writeEndObject();
  }

  private void writeValue(SqlType type, Object value, JsonGenerator out) throws IOException {
    if (scalarsAsText && type instanceof SqlType.Scalar) {
      out.writeString(ValueText.format(type, value));
      return;
    }
    switch (type.kind()) {
      case FLOAT64 -> out.writeNumber((Double) value);
      case BOOL -> out.writeBoolean((Boolean) value);
      case JSON -> out.writeRawValue((String) value);
      case RANGE -> writeRecord(Ranges.fields(type), Ranges.toRecord(value), out);
      case STRUCT -> writeRecord(((SqlType.Struct) type).fields(), (List<?>) value, out);
      case ARRAY -> {
        out.writeStartArray();
        for (Object item : (List<?>) value) {
          writeValue(((SqlType.Array) type).element(), item, out);
        }
        out.writeEndArray();
      }
      default -> out.writeString(TextValues.format(type, value));
    }
  }

  private static final class MarkupEscapes extends CharacterEscapes {
    private static final long serialVersionUID = 1;

    @Override
    public int[] getEscapeCodesForAscii() {
      int[] escapes = standardAsciiEscapesForJSON();
      "<>&".chars().forEach(markup -> escapes[markup] = ESCAPE_STANDARD);
      return escapes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return null;
    }
  }
}

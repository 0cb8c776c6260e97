package dev.bqgate.gateway.transfer.importing.source;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.io.Closeables;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.dialect.type.ValueText;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchBuilder;
import dev.bqgate.driver.batch.BatchStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Reads the JSON Lines of an extract job, file after file, into batches. */
final class ExtractedRows implements BatchStream {

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();
  private static final int INFLATER_BYTES = 64 * 1024;

  private final List<Field> fields;
  private final Iterator<InputStream> shards;
  private final BatchBuilder builder;
  private final IdentityHashMap<List<Field>, Map<String, Integer>> positions =
      new IdentityHashMap<>();
  private @Nullable JsonParser parser;
  private volatile @Nullable InputStream file;

  /** Each shard is a gzipped file. */
  ExtractedRows(List<Field> fields, Iterator<InputStream> shards) {
    this.fields = fields;
    this.shards = shards;
    this.builder = new BatchBuilder(fields);
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public @Nullable Batch next() throws SQLException {
    try {
      while (!builder.isFull()) {
        JsonParser json = atNextRow();
        if (json == null) {
          break;
        }
        builder.addRow(record(json, fields));
      }
    } catch (IOException | IllegalArgumentException e) {
      if (e.getCause() instanceof SQLException download) {
        throw download;
      }
      throw SqlState.IO_ERROR.error("Cannot read the extracted files: " + e.getMessage(), e);
    }
    return builder.rowCount() == 0 ? null : builder.build();
  }

  private @Nullable JsonParser atNextRow() throws IOException {
    while (parser == null || parser.nextToken() == null) {
      if (!shards.hasNext()) {
        return null;
      }
      InputStream opened = shards.next();
      file = opened;
      parser = JSON.createParser(new GZIPInputStream(opened, INFLATER_BYTES));
    }
    return parser;
  }

  /** An extract leaves NULL values out. */
  private List<@Nullable Object> record(JsonParser json, List<Field> of) throws IOException {
    require(json, JsonToken.START_OBJECT);
    Map<String, Integer> indexes = positions.computeIfAbsent(of, ExtractedRows::indexesByName);
    List<@Nullable Object> values = new ArrayList<>(of.size());
    for (Field field : of) {
      values.add(field.type().kind() == TypeKind.ARRAY ? List.of() : null);
    }
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      Integer index = indexes.get(json.currentName());
      if (index == null) {
        throw new IOException("The column " + json.currentName() + " was added during the run.");
      }
      SqlType type = of.get(index).type();
      if (json.nextToken() != JsonToken.VALUE_NULL || type.kind() == TypeKind.JSON) {
        values.set(index, value(json, type));
      }
    }
    return values;
  }

  private @Nullable Object value(JsonParser json, SqlType type) throws IOException {
    if (type instanceof SqlType.Struct struct) {
      return record(json, struct.fields());
    }
    if (type instanceof SqlType.Array array) {
      require(json, JsonToken.START_ARRAY);
      List<@Nullable Object> elements = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        elements.add(value(json, array.element()));
      }
      return elements;
    }
    if (type instanceof SqlType.Range range && json.hasToken(JsonToken.START_OBJECT)) {
      return range(json, range.element());
    }
    return type.kind() == TypeKind.JSON ? document(json) : ValueText.parse(type, json.getText());
  }

  private static RangeValue range(JsonParser json, SqlType element) throws IOException {
    Map<String, Object> bounds = new HashMap<>();
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      if (json.nextToken() != JsonToken.VALUE_NULL) {
        bounds.put(json.currentName(), ValueText.parse(element, json.getText()));
      }
    }
    return new RangeValue(bounds.get("start"), bounds.get("end"));
  }

  /** Copies a JSON value with its numbers spelled as they are. */
  private static String document(JsonParser json) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      do {
        if (json.currentToken().isNumeric()) {
          out.writeNumber(json.getText());
        } else {
          out.copyCurrentEvent(json);
        }
      } while (!out.getOutputContext().inRoot() && json.nextToken() != null);
    }
    return text.toString();
  }

  private static void require(JsonParser json, JsonToken token) throws IOException {
    if (!json.hasToken(token)) {
      throw new IOException("Expected " + token.asString() + " at " + json.currentLocation());
    }
  }

  private static Map<String, Integer> indexesByName(List<Field> fields) {
    Map<String, Integer> indexes = new HashMap<>();
    fields.forEach(field -> indexes.put(field.name(), indexes.size()));
    return indexes;
  }

  @Override
  public void close() {
    Closeables.closeQuietly(file);
  }
}

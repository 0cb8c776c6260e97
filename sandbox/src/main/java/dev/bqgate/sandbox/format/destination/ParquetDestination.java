package dev.bqgate.sandbox.format.destination;

import static dev.bqgate.sandbox.format.ParquetFiles.identifier;
import static dev.bqgate.sandbox.format.ParquetFiles.literal;
import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.format.ParquetFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;

/** Parquet files. As in BigQuery's, DATETIME and TIMESTAMP look the same. */
record ParquetDestination(List<Field> fields, String compression) implements DestinationFormat {
  @Override
  public void write(Iterator<? extends List<?>> rows, Path file) throws IOException {
    String columns =
        fields.stream()
            .map(
                field ->
                    convert(field.type(), member("json", field), 0)
                        + " AS "
                        + identifier(field.name()))
            .collect(joining(", "));
    Path json = Files.createTempFile(file.toAbsolutePath().getParent(), "incoming", ".json");
    try (Connection database = ParquetFiles.connect();
        Statement statement = database.createStatement()) {
      new JsonDestination(fields, false, true).write(rows, json);
      statement.execute(
          "COPY (SELECT %s FROM read_ndjson_objects(%s)) TO %s (FORMAT parquet, COMPRESSION %s)"
              .formatted(
                  columns,
                  literal(json),
                  literal(file),
                  compression.replace("NONE", "UNCOMPRESSED")));
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    } finally {
      Files.delete(json);
    }
  }

  /** The DuckDB expression that turns a JSON value into one of the type. */
  private static String convert(SqlType type, String json, int depth) {
    String text = "(" + json + " ->> '$')";
    return switch (type.kind()) {
      case INT64 -> text + "::BIGINT";
      case FLOAT64 -> text + "::DOUBLE";
      case BOOL -> text + "::BOOLEAN";
      case NUMERIC ->
          text
              + "::DECIMAL(%d, %d)"
                  .formatted(((SqlType.Scalar) type).precision(), ((SqlType.Scalar) type).scale());
      case STRING, JSON -> text;
      case BYTES -> "from_base64(" + text + ")";
      case DATE, TIME -> text + "::" + type;
      case DATETIME, TIMESTAMP -> text + "::TIMESTAMP";
      case ARRAY ->
          "list_transform(json_extract(%s, '$[*]'), lambda e%d: %s)"
              .formatted(
                  json, depth, convert(((SqlType.Array) type).element(), "e" + depth, depth + 1));
      case STRUCT ->
          ((SqlType.Struct) type)
              .fields().stream()
                  .map(
                      field ->
                          identifier(field.name())
                              + " := "
                              + convert(field.type(), member(json, field), depth))
                  .collect(
                      joining(
                          ", ", "CASE WHEN " + json + " IS NOT NULL THEN struct_pack(", ") END"));
      case BIGNUMERIC, GEOGRAPHY, INTERVAL, RANGE ->
          throw ApiException.notImplemented(type.kind() + " in a Parquet extract");
    };
  }

  /** A column's name holds neither a slash nor a tilde, so it is its own JSON pointer. */
  private static String member(String json, Field field) {
    return "json_extract(" + json + ", '/" + field.name().replace("'", "''") + "')";
  }
}

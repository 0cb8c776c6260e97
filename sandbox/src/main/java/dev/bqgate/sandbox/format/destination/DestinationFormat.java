package dev.bqgate.sandbox.format.destination;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.sandbox.fault.ApiException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;

/** A file format, with the options that one extract gives it. */
public interface DestinationFormat {
  /** The format that a job's {@code configuration.extract} names, for rows of these fields. */
  static DestinationFormat of(JsonNode extract, List<Field> fields) {
    String name = extract.path("destinationFormat").asText("CSV");
    String compression = extract.path("compression").asText("NONE");
    List<String> allowed =
        switch (name) {
          case "CSV", "NEWLINE_DELIMITED_JSON" -> List.of("NONE", "GZIP");
          case "AVRO" -> List.of("NONE", "DEFLATE", "SNAPPY");
          case "PARQUET" -> List.of("NONE", "GZIP", "SNAPPY", "ZSTD");
          default -> throw ApiException.invalid("Invalid destination format " + name);
        };
    if (!allowed.contains(compression)) {
      throw ApiException.invalid(
          "Compression " + compression + " is not supported for " + name + ".");
    }
    return switch (name) {
      case "CSV" -> new CsvDestination(fields, extract);
      case "AVRO" -> new AvroDestination(fields, extract);
      case "PARQUET" -> new ParquetDestination(fields, compression);
      default -> new JsonDestination(fields, compression.equals("GZIP"), false);
    };
  }

  void write(Iterator<? extends List<?>> rows, Path file) throws IOException;
}

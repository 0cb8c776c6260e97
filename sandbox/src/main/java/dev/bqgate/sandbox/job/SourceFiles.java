package dev.bqgate.sandbox.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.sandbox.engine.Engine;
import dev.bqgate.sandbox.engine.store.RowWriter;
import dev.bqgate.sandbox.engine.store.Rows;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.format.TextFiles;
import dev.bqgate.sandbox.format.source.RowReader;
import dev.bqgate.sandbox.format.source.SourceFormat;
import dev.bqgate.sandbox.gcs.ObjectStore;
import dev.bqgate.sandbox.http.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The files of one load or external table, read into staged rows. */
final class SourceFiles {
  private static final int MAX_REPORTED = 100;
  private static final String READ_ERROR = "Error while reading data, error message: ";

  private final NavigableMap<String, Path> files;
  private final SourceFormat format;
  private final long maxBadRecords;
  private long badRecords;

  /** Takes files by their URIs. That of an upload is empty. */
  SourceFiles(NavigableMap<String, Path> files, SourceFormat format, JsonNode load) {
    this.files = files;
    this.format = format;
    this.maxBadRecords = format.describesItself() ? 0 : Json.number(load, "maxBadRecords", 0);
  }

  static NavigableMap<String, Path> resolve(ObjectStore objects, List<String> uris) {
    NavigableMap<String, Path> files = new TreeMap<>();
    uris.forEach(
        uri ->
            StorageUri.parse(uri)
                .matches(objects)
                .forEach(object -> files.put(object.uri(), object.content())));
    return files;
  }

  int count() {
    return files.size();
  }

  long bytes() throws IOException {
    long bytes = 0;
    for (Path file : files.values()) {
      bytes += Files.size(file);
    }
    return bytes;
  }

  long badRecords() {
    return badRecords;
  }

  /** The schema of the last file by name, which is the one that BigQuery takes. */
  List<Field> detect() {
    String uri = files.lastKey();
    try {
      List<Field> fields = format.detect(files.lastEntry().getValue());
      if (fields.isEmpty()) {
        throw ApiException.invalid("Schema has no fields");
      }
      return fields;
    } catch (IOException | UncheckedIOException e) {
      throw unreadable(uri, e);
    }
  }

  /**
   * Reads every file.
   *
   * @param onBadRecord hears of the first bad records
   * @param checkpoint is called often, and throws to end the reading
   */
  Rows read(
      Engine engine, List<Field> fields, Consumer<ApiException> onBadRecord, Runnable checkpoint) {
    try (RowWriter writer = engine.stage(fields)) {
      Boolean compressed = null;
      for (var file : files.entrySet()) {
        try (RowReader reader = format.open(file.getValue(), fields)) {
          boolean gzip = TextFiles.isGzip(file.getValue());
          if (compressed != null && compressed != gzip) {
            throw ApiException.invalid(
                "Compressed and uncompressed files cannot be mixed in one load job.");
          }
          compressed = gzip;
          while (copyRow(file.getKey(), reader, writer, onBadRecord)) {
            checkpoint.run();
          }
        } catch (IOException | UncheckedIOException e) {
          throw unreadable(file.getKey(), e);
        }
      }
      return writer.finish();
    }
  }

  private boolean copyRow(
      String uri, RowReader reader, RowWriter writer, Consumer<ApiException> onBadRecord)
      throws IOException {
    try {
      List<?> row = reader.next();
      if (row == null) {
        return false;
      }
      writer.add(row);
    } catch (IllegalArgumentException | ApiException e) {
      ApiException problem = unreadable(uri, e);
      if (++badRecords <= MAX_REPORTED) {
        onBadRecord.accept(problem);
      }
      if (badRecords > maxBadRecords) {
        throw format.describesItself()
            ? problem
            : ApiException.invalid(
                READ_ERROR
                    + "Processing encountered too many errors, giving up. Errors: %d; max bad: %d. Please look into the errors[] collection for more details."
                        .formatted(badRecords, maxBadRecords));
      }
    }
    return true;
  }

  private static ApiException unreadable(String uri, Exception cause) {
    if (cause instanceof NoSuchFileException) {
      return ApiException.notFound("URI " + uri);
    }
    return ApiException.invalid(
        READ_ERROR + cause.getMessage() + (uri.isEmpty() ? "" : " File: " + uri));
  }
}

package dev.bqgate.sandbox.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bqgate.sandbox.engine.store.Rows;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.fault.Faults;
import dev.bqgate.sandbox.fault.Limit;
import dev.bqgate.sandbox.format.RowIterator;
import dev.bqgate.sandbox.format.destination.DestinationFormat;
import dev.bqgate.sandbox.gcs.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes rows to Cloud Storage as one file, or as numbered files where the URI has a wildcard. */
record Shards(ObjectStore objects, Faults faults) {
  private static final long MAX_SINGLE_FILE_BYTES = 1L << 30;

  /** Returns the number of files. Even no rows make one. */
  long write(Rows rows, long from, long to, StorageUri uri, JsonNode extract) throws IOException {
    if (uri.suffix().contains("/")) {
      throw ApiException.invalid("The wildcard in " + uri + " must be in the file's name.");
    }
    if (!uri.hasWildcard() && rows.bytes() > MAX_SINGLE_FILE_BYTES) {
      throw ApiException.invalid(
          "Table too large to be exported to a single file. Specify a uri including a * to shard export.");
    }
    DestinationFormat format = DestinationFormat.of(extract, rows.fields());
    long perFile = uri.hasWildcard() ? faults.valueOf(Limit.ROWS_PER_EXTRACT_FILE) : Long.MAX_VALUE;
    long files = 0;
    long start = from;
    do {
      long end = start + Math.min(perFile, to - start);
      Path file = objects.newFile();
      try (RowIterator part = new RowIterator(rows, start, end)) {
        format.write(part, file);
        objects.put(uri.bucket(), uri.shard(files++), file);
      } finally {
        Files.deleteIfExists(file);
      }
      start = end;
    } while (start < to);
    return files;
  }
}

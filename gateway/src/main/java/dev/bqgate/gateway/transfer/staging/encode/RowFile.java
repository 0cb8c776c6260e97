package dev.bqgate.gateway.transfer.staging.encode;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.driver.batch.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** A file of rows for a load job. Nothing here closes the stream. */
public interface RowFile {
  void write(Batch batch) throws IOException;

  /** Writes whatever is still buffered. */
  void finish() throws IOException;

  /** The formats, under the names that a load job gives them. */
  enum Format {
    AVRO,
    NEWLINE_DELIMITED_JSON;

    /** Avro loads fastest, but has no INTERVAL or RANGE, and only plain ASCII names. */
    public static Format of(List<Field> fields) {
      return AvroFile.carries(fields) ? AVRO : NEWLINE_DELIMITED_JSON;
    }

    public RowFile open(List<Field> fields, OutputStream out) throws IOException {
      return this == AVRO ? new AvroFile(fields, out) : new JsonFile(fields, out);
    }
  }
}

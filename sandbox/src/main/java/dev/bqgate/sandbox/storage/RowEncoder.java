package dev.bqgate.sandbox.storage;

import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import java.io.IOException;
import java.util.List;

/** Turns rows into the messages of one read stream. */
interface RowEncoder extends AutoCloseable {
  /** Adds a row to the next message. */
  void add(List<?> row) throws IOException;

  /** Roughly how large the next message is so far. */
  long bufferedBytes();

  /** Moves the rows added so far into a message. The first message gets the schema too. */
  void drainTo(ReadRowsResponse.Builder message, boolean first) throws IOException;

  @Override
  void close();
}

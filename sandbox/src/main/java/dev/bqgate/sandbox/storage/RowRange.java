package dev.bqgate.sandbox.storage;

import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import dev.bqgate.sandbox.engine.store.Rows;

/** The part of a session's snapshot that one stream delivers. */
record RowRange(ReadSession session, Rows rows, long from, long to) {
  long size() {
    return to - from;
  }

  RowEncoder newEncoder() {
    return session.getDataFormat() == DataFormat.ARROW
        ? new ArrowEncoder(
            rows.fields(),
            session.getReadOptions().getArrowSerializationOptions().getBufferCompression())
        : new AvroEncoder(rows.fields());
  }
}

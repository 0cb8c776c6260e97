package dev.bqgate.sandbox.format.source;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one file. */
public interface RowReader extends Closeable {
  /**
   * Returns the next row, or null after the last.
   *
   * @throws IllegalArgumentException for a bad record, after which reading can go on
   * @throws IOException if the rest of the file cannot be read
   */
  @Nullable List<?> next() throws IOException;
}

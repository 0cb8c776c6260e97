package dev.bqgate.driver.api;

import java.io.InputStream;
import java.sql.SQLException;

/** Gives a result set's rows as Arrow, without converting them. */
public interface ArrowResult {
  /**
   * The whole result in Arrow's IPC streaming format, fetched as it is read. It takes the place of
   * {@code next()}, and closing it closes the result set.
   */
  InputStream arrowStream() throws SQLException;
}

package dev.bqgate.gateway.server.avatica;

import dev.bqgate.driver.backend.SqlState;
import java.sql.SQLException;
import java.util.Locale;

/** How TIME, DATETIME and TIMESTAMP values reach a client that cannot hold microseconds. */
enum Timestamps {
  /** In milliseconds; a value that has finer digits is an error. */
  STRICT,
  /** As VARCHAR, with every digit. */
  TEXT,
  /** In milliseconds, with finer digits dropped. */
  MILLIS;

  static Timestamps parse(String text) throws SQLException {
    try {
      return valueOf(text.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw SqlState.INVALID_ARGUMENT.error("The setting timestamps takes strict, text or millis.");
    }
  }

  long millis(long micros, String column) throws SQLException {
    if (this == STRICT && micros % 1000 != 0) {
      throw SqlState.DATA_ERROR.error(
          ("The column %s holds microseconds, which Avatica cannot carry. Connect with"
                  + " timestamps=text for exact values, or timestamps=millis to drop the last three"
                  + " digits, as a property or in the query string of the url.")
              .formatted(column));
    }
    return Math.floorDiv(micros, 1000);
  }
}

package dev.bqgate.driver.jdbc.support;

import dev.bqgate.driver.backend.SqlState;
import java.sql.ResultSet;
import java.sql.SQLException;

/** The errors for JDBC calls that are wrong, or that BigQuery has no counterpart for. */
public final class Misuse {
  private Misuse() {}

  public static SQLException unsupported(String feature) {
    return SqlState.NOT_SUPPORTED.error("bqgate does not support " + feature + ".");
  }

  public static SQLException readOnlyResult() {
    return SqlState.NOT_SUPPORTED.error(
        "Result sets are read-only. Change rows with a DML statement.");
  }

  public static SQLException closed(String what) {
    return SqlState.WRONG_CALL.error("The " + what + " is closed.");
  }

  public static SQLException closedConnection() {
    return SqlState.CONNECTION_CLOSED.error("The connection is closed.");
  }

  /** Turns a position that counts from 1 into an index. */
  public static int index(String what, int position, int count) throws SQLException {
    if (position < 1 || position > count) {
      throw SqlState.INVALID_INDEX.error(
          "There is no %s %d: they count from 1, and there are %d."
              .formatted(what, position, count));
    }
    return position - 1;
  }

  public static void requireNotNegative(String what, long value) throws SQLException {
    if (value < 0) {
      throw SqlState.INVALID_ARGUMENT.error("The " + what + " cannot be negative: " + value + ".");
    }
  }

  public static void requireForward(int fetchDirection) throws SQLException {
    if (fetchDirection != ResultSet.FETCH_FORWARD && fetchDirection != ResultSet.FETCH_UNKNOWN) {
      throw unsupported("fetching in any direction but forward");
    }
  }
}

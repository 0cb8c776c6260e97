package dev.bqgate.conformance.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeSet;

/** Prints what a JVM in some zone reads from each URL. It uses nothing but {@code java.sql}. */
public final class ZoneProbe {
  private ZoneProbe() {}

  @SuppressWarnings("JavaUtilDate") // JDBC's classes are the subject.
  public static void main(String[] urls) throws SQLException {
    for (String url : urls) {
      try (Connection connection = DriverManager.getConnection(url);
          ResultSet rows =
              connection
                  .createStatement()
                  .executeQuery(
                      "SELECT TIMESTAMP '2024-07-01 23:30:00 UTC', DATE '2022-01-01', EXTRACT(YEAR FROM DATE '2022-01-01') FROM UNNEST(GENERATE_ARRAY(1, 20))")) {
        Set<String> distinct = new TreeSet<>();
        while (rows.next()) {
          distinct.add(
              rows.getTimestamp(1).getTime()
                  + "|"
                  + rows.getString(1)
                  + "|"
                  + rows.getDate(2)
                  + "|"
                  + rows.getInt(3));
        }
        System.out.println(distinct + " " + TimeZone.getDefault().getID());
      }
    }
  }

  /** The line that it prints for each URL. */
  public static String expected(String zone) {
    return "[1719876600000|2024-07-01 23:30:00|2022-01-01|2022] " + zone;
  }
}

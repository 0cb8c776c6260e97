package dev.bqgate.conformance.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs statements and collects small results. */
public final class Sql {
  private Sql() {}

  public static void execute(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Each row as the {@code getString} of its cells. */
  public static List<List<String>> rows(Connection connection, String sql, Object... parameters)
      throws SQLException {
    return records(connection, sql, parameters, true).stream()
        .map(row -> (List<String>) new ArrayList<>(row.values()))
        .toList();
  }

  /** The only row, as {@code getString} by column label. */
  public static Map<String, String> row(Connection connection, String sql, Object... parameters)
      throws SQLException {
    List<Map<String, String>> records = records(connection, sql, parameters, false);
    assertThat(records).as(sql).hasSize(1);
    return records.get(0);
  }

  /** The first cell of each row. */
  public static List<String> column(Connection connection, String sql, Object... parameters)
      throws SQLException {
    return rows(connection, sql, parameters).stream().map(row -> row.get(0)).toList();
  }

  /** The first cell of the only row. */
  public static String value(Connection connection, String sql, Object... parameters)
      throws SQLException {
    return row(connection, sql, parameters).values().iterator().next();
  }

  private static List<Map<String, String>> records(
      Connection connection, String sql, Object[] parameters, boolean byPosition)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      try (ResultSet result = statement.executeQuery()) {
        ResultSetMetaData columns = result.getMetaData();
        List<Map<String, String>> records = new ArrayList<>();
        while (result.next()) {
          Map<String, String> record = new LinkedHashMap<>();
          for (int i = 1; i <= columns.getColumnCount(); i++) {
            record.put(
                byPosition ? Integer.toString(i) : columns.getColumnLabel(i), result.getString(i));
          }
          records.add(record);
        }
        return records;
      }
    }
  }
}

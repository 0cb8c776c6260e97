package dev.bqgate.cli.legacy;

import dev.bqgate.driver.backend.SqlState;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Has a gateway's procedures translate. */
final class GatewayTranslator implements Translator {
  private final Connection connection;

  GatewayTranslator(Connection connection) {
    this.connection = connection;
  }

  @Override
  public Outcome query(String sql, boolean flatten) throws SQLException {
    try (PreparedStatement call =
        connection.prepareStatement(
            "CALL bqgate.translate_legacy(query => ?, flatten_results => ?)")) {
      call.setString(1, sql);
      call.setBoolean(2, flatten);
      try (ResultSet row = call.executeQuery()) {
        row.next();
        return outcome(row, null);
      }
    } catch (SQLException e) {
      if (SqlState.INVALID_QUERY.matches(e) || SqlState.NOT_FOUND.matches(e)) {
        return Outcome.refused(e.getMessage());
      }
      throw e;
    }
  }

  @Override
  public Map<String, Outcome> views(String dataset) throws SQLException {
    Map<String, Outcome> outcomes = new LinkedHashMap<>();
    try (PreparedStatement call =
        connection.prepareStatement("CALL bqgate.translate_legacy_views(?)")) {
      call.setString(1, dataset);
      try (ResultSet rows = call.executeQuery()) {
        while (rows.next()) {
          outcomes.put(rows.getString("view"), outcome(rows, rows.getString("refusal")));
        }
      }
    }
    return outcomes;
  }

  private static Outcome outcome(ResultSet row, @Nullable String refusal) throws SQLException {
    return new Outcome(
        row.getString("google_sql"),
        Objects.toString(row.getString("notes"), "").lines().toList(),
        refusal);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}

package dev.bqgate.gateway.transfer.importing.table;

import com.google.common.collect.Iterables;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.gateway.transfer.importing.cell.InsertSink;
import dev.bqgate.gateway.transfer.importing.cell.Stop;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Runs statements on the target so that cancelling the run stops them. */
@SuppressWarnings("try") // A registration is only there to be closed.
final class Statements {
  interface Condition {
    boolean holds() throws SQLException;
  }

  private final Connection connection;
  private final Cancellation cancellation;

  Statements(Connection connection, Cancellation cancellation) {
    this.connection = connection;
    this.cancellation = cancellation;
  }

  int update(String sql) throws SQLException {
    cancellation.check();
    try (Statement statement = connection.createStatement();
        var unused = Stop.onCancel(cancellation, statement::cancel)) {
      statement.setEscapeProcessing(false);
      return statement.executeUpdate(sql);
    }
  }

  /** Runs an update once for each row number that a query gives. Returns how many there were. */
  long updateForEach(String query, String update) throws SQLException {
    BitSet numbers = new BitSet();
    try (Statement statement = connection.createStatement();
        var unused = Stop.onCancel(cancellation, statement::cancel);
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        int number = rows.getInt(1);
        if (!rows.wasNull()) {
          numbers.set(number);
        }
      }
    }
    try (PreparedStatement statement = connection.prepareStatement(update)) {
      for (List<Integer> batch :
          Iterables.partition(numbers.stream()::iterator, InsertSink.BATCH_ROWS)) {
        cancellation.check();
        for (int number : batch) {
          statement.setLong(1, number);
          statement.addBatch();
        }
        statement.executeBatch();
      }
    }
    return numbers.cardinality();
  }

  /** Creates, and commits, something that other runs may be creating at the same moment. */
  void createShared(String sql, Condition exists) throws SQLException {
    if (exists.holds()) {
      return;
    }
    try {
      update(sql);
      connection.commit();
    } catch (SQLException e) {
      connection.rollback();
      if (!exists.holds()) {
        throw e;
      }
    }
  }

  /** The first row of a query, as text. */
  Optional<List<String>> firstRow(String sql) throws SQLException {
    cancellation.check();
    try (Statement statement = connection.createStatement();
        var unused = Stop.onCancel(cancellation, statement::cancel)) {
      statement.setEscapeProcessing(false);
      statement.setMaxRows(1);
      try (ResultSet rows = statement.executeQuery(sql)) {
        if (!rows.next()) {
          return Optional.empty();
        }
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          cells.add(Objects.requireNonNullElse(rows.getString(i), "NULL"));
        }
        return Optional.of(cells);
      }
    }
  }
}

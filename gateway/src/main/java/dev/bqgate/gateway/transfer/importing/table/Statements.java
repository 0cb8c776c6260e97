package dev.bqgate.gateway.transfer.importing.table;

import dev.bqgate.driver.backend.Cancellation;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs statements on the target so that cancelling the run stops them. */
@SuppressWarnings("try") // A registration is only there to be closed.
final class Statements {
  private static final Logger LOG = LoggerFactory.getLogger(Statements.class);

  interface Stop {
    void run() throws SQLException;
  }

  interface Condition {
    boolean holds() throws SQLException;
  }

  private final Connection connection;
  private final Cancellation cancellation;

  Statements(Connection connection, Cancellation cancellation) {
    this.connection = connection;
    this.cancellation = cancellation;
  }

  static Cancellation.Registration onCancel(Cancellation cancellation, Stop stop) {
    return cancellation.onCancel(
        () -> {
          try {
            stop.run();
          } catch (SQLException e) {
            LOG.debug("The statement goes on, and the run stops after it", e);
          }
        });
  }

  int update(String sql) throws SQLException {
    cancellation.check();
    try (Statement statement = connection.createStatement();
        var unused = onCancel(cancellation, statement::cancel)) {
      statement.setEscapeProcessing(false);
      return statement.executeUpdate(sql);
    }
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
        var unused = onCancel(cancellation, statement::cancel)) {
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

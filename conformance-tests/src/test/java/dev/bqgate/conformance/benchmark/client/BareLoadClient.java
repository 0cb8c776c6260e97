package dev.bqgate.conformance.benchmark.client;

import dev.bqgate.conformance.benchmark.server.Shape;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.postgresql.PGConnection;

/**
 * The floor of an import: rows that are already in memory go into an emptied table. The arguments
 * are the database's URL, the table, a shape and the number of rows.
 */
public final class BareLoadClient {
  private static final int BATCH = 1000;

  private BareLoadClient() {}

  public static void main(String[] arguments) throws Exception {
    String table = arguments[1];
    List<List<Object>> block = Shape.valueOf(arguments[2]).block();
    long rows = Long.parseLong(arguments[3]);
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      ByteArrayOutputStream encoded = new ByteArrayOutputStream();
      boolean postgres = connection.isWrapperFor(PGConnection.class);
      if (postgres) {
        // PostgreSQL encodes the rows itself, so COPY has only to read them.
        statement.execute("TRUNCATE TABLE " + table);
        insert(connection, table, block, block.size());
        String repeated =
            "SELECT t.* FROM generate_series(0, %d), %s t LIMIT %d"
                .formatted(rows / block.size(), table, rows);
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyOut("COPY (" + repeated + ") TO STDOUT (FORMAT binary)", encoded);
      }
      byte[] bytes = encoded.toByteArray();
      Stopwatch.repeat(
          () -> {
            statement.execute("TRUNCATE TABLE " + table);
            connection.commit();
            long count =
                postgres
                    ? connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyIn(
                            "COPY " + table + " FROM STDIN (FORMAT binary)",
                            new ByteArrayInputStream(bytes))
                    : insert(connection, table, block, rows);
            connection.commit();
            return count;
          });
    }
  }

  private static long insert(
      Connection connection, String table, List<List<Object>> block, long rows)
      throws SQLException {
    int columns = block.get(0).size();
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO " + table + " VALUES (?" + ", ?".repeat(columns - 1) + ")")) {
      for (long row = 1; row <= rows; row++) {
        List<Object> values = block.get((int) (row % block.size()));
        for (int i = 0; i < columns; i++) {
          insert.setObject(i + 1, values.get(i));
        }
        insert.addBatch();
        if (row % BATCH == 0 || row == rows) {
          insert.executeBatch();
        }
      }
    }
    return rows;
  }
}

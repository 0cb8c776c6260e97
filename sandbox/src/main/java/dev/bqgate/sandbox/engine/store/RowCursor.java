package dev.bqgate.sandbox.engine.store;

import dev.bqgate.dialect.type.SqlType;
import java.lang.ref.Reference;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/** Reads rows forwards, as the Java values of {@link TypeKind#valueClass}. For one thread. */
public final class RowCursor implements AutoCloseable {
  private final Database database;
  private final List<SqlType> types;
  private final Iterator<String> queries;
  private final Object owner;
  private final DuckDBReadableVector[] vectors;
  private @Nullable DuckDBConnection connection;
  private @Nullable PreparedStatement statement;
  private @Nullable DuckDBChunkedResult result;
  private long row;
  private long rowsInChunk;

  /** The owner is what keeps the queried segments alive. */
  RowCursor(Database database, List<SqlType> types, Iterator<String> queries, Object owner) {
    this.database = database;
    this.types = List.copyOf(types);
    this.queries = queries;
    this.owner = owner;
    this.vectors = new DuckDBReadableVector[types.size()];
  }

  public boolean next() {
    if (++row < rowsInChunk) {
      return true;
    }
    try {
      while (result == null || !result.nextChunk()) {
        close();
        if (!queries.hasNext()) {
          return false;
        }
        connection = database.borrow();
        statement = connection.prepareStatement(queries.next());
        result = ((DuckDBPreparedStatement) statement).query();
      }
    } catch (SQLException e) {
      throw Failures.translate(e);
    }
    DuckDBDataChunkReader chunk = result.chunk();
    Arrays.setAll(vectors, chunk::vector);
    rowsInChunk = chunk.rowCount();
    row = 0;
    return true;
  }

  public @Nullable Object get(int column) {
    return Encoding.read(types.get(column), vectors[column], row);
  }

  /** Reads all the rows that are left into memory. */
  public List<List<@Nullable Object>> remaining() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    while (next()) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int i = 0; i < types.size(); i++) {
        values.add(get(i));
      }
      rows.add(values);
    }
    return rows;
  }

  @Override
  public void close() {
    try {
      if (result != null) {
        result.close();
      }
      if (statement != null) {
        statement.close();
      }
      if (connection != null) {
        // A result that was not read to its end keeps its transaction open until the next
        // statement.
        try (PreparedStatement next = connection.prepareStatement("SELECT 1")) {
          next.execute();
        }
      }
    } catch (SQLException e) {
      throw Failures.translate(e);
    } finally {
      if (connection != null) {
        database.release(connection);
      }
      result = null;
      statement = null;
      connection = null;
      rowsInChunk = 0;
      Reference.reachabilityFence(owner);
    }
  }
}

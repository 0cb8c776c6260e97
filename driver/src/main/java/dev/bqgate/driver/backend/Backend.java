package dev.bqgate.driver.backend;

import java.sql.SQLException;
import java.util.List;

/**
 * Runs one connection's statements. Its only state is an open transaction and the BigQuery session
 * behind it; everything else travels with each {@link Request}. Threads may call it at once.
 */
public interface Backend extends AutoCloseable {
  /** Returns once the statement has run and its first result can be read. */
  Results execute(Request request, Cancellation cancellation) throws SQLException;

  /**
   * Runs the statement once for each set of parameters, which replace the request's own.
   *
   * @return an update count for each set
   */
  long[] executeBatch(Request request, List<List<Parameter>> sets, Cancellation cancellation)
      throws SQLException;

  /** Checks a statement and gives its shape, without running it. */
  Description describe(Request request) throws SQLException;

  /** The text that would be sent to the database for this request. */
  String nativeSql(Request request) throws SQLException;

  Catalog catalog();

  /** Who and where this connection is. Runs no query. */
  Identity identity() throws SQLException;

  /** Commits the transaction that requests without auto-commit began, if there is one. */
  void commit() throws SQLException;

  void rollback() throws SQLException;

  /** Throws if the connection can no longer be used. Runs no query. */
  void ping() throws SQLException;

  /** Rolls back an open transaction and frees what the connection holds. */
  @Override
  void close() throws SQLException;
}

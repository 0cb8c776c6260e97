package dev.bqgate.driver.jdbc;

import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.jdbc.support.JdbcWrapper;
import dev.bqgate.driver.jdbc.support.Misuse;
import dev.bqgate.driver.jdbc.support.Warnings;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The variants of each way to make a statement, and the parts of JDBC that BigQuery lacks. A
 * request for a scrollable or updatable cursor gets the plain kind and a warning, as JDBC
 * prescribes.
 */
abstract class ConnectionOverloads extends JdbcWrapper implements Connection {
  private static final String PLAIN_CURSOR = "Result sets are forward-only and read-only.";

  final Warnings warnings = new Warnings();

  private void checkCursor(int type, int concurrency) {
    if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
      warnings.addAll(List.of(PLAIN_CURSOR));
    }
  }

  @Override
  public @Nullable SQLWarning getWarnings() {
    return warnings.first();
  }

  @Override
  public void clearWarnings() {
    warnings.clear();
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    checkCursor(type, concurrency);
    return createStatement();
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    return createStatement(type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    checkCursor(type, concurrency);
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return prepareStatement(sql, type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
    return prepareStatement(sql);
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    checkCursor(type, concurrency);
    return prepareCall(sql);
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return prepareCall(sql, type, concurrency);
  }

  /** A result does not depend on its transaction, so it stays readable whatever is asked. */
  @Override
  public void setHoldability(int holdability) {}

  @Override
  public int getHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  /** BigQuery has one level, which JDBC lets a driver give in place of any weaker one. */
  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    if (level == TRANSACTION_NONE) {
      throw Misuse.unsupported("TRANSACTION_NONE; set IgnoreTransactions=true instead");
    }
  }

  @Override
  public int getTransactionIsolation() {
    return TRANSACTION_SERIALIZABLE;
  }

  @Override
  public Map<String, Class<?>> getTypeMap() {
    return new HashMap<>();
  }

  @Override
  public void setTypeMap(Map<String, Class<?>> types) throws SQLException {
    if (!types.isEmpty()) {
      throw Misuse.unsupported("custom type maps");
    }
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    throw noSavepoints();
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    throw noSavepoints();
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    throw noSavepoints();
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    throw noSavepoints();
  }

  @Override
  public Clob createClob() throws SQLException {
    throw Misuse.unsupported("createClob; bind a String");
  }

  @Override
  public NClob createNClob() throws SQLException {
    throw Misuse.unsupported("createNClob; bind a String");
  }

  @Override
  public Blob createBlob() throws SQLException {
    throw Misuse.unsupported("createBlob; bind a byte[]");
  }

  @Override
  public SQLXML createSQLXML() throws SQLException {
    throw Misuse.unsupported("XML values");
  }

  private static SQLException noSavepoints() {
    return SqlState.NOT_SUPPORTED.error("BigQuery has no savepoints.");
  }
}

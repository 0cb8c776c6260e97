package dev.bqgate.driver.jdbc.statement;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.driver.jdbc.support.JdbcWrapper;
import dev.bqgate.driver.jdbc.support.Misuse;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** What a caller can set on a statement before running it. */
abstract class StatementSettings extends JdbcWrapper implements Statement {
  private long maxRows;
  private int fetchSize;
  private int timeoutSeconds;
  private boolean escapeProcessing = true;
  private boolean poolable;
  private volatile boolean closeOnCompletion;

  abstract void checkOpen() throws SQLException;

  final boolean processesEscapes() {
    return escapeProcessing;
  }

  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    checkOpen();
    escapeProcessing = enable;
  }

  @Override
  public int getMaxRows() {
    return (int) Math.min(maxRows, Integer.MAX_VALUE);
  }

  @Override
  public long getLargeMaxRows() {
    return maxRows;
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    checkOpen();
    Misuse.requireNotNegative("row limit", rows);
    maxRows = rows;
  }

  @Override
  public int getFetchSize() {
    return fetchSize;
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    Misuse.requireNotNegative("fetch size", rows);
    fetchSize = rows;
  }

  @Override
  public int getQueryTimeout() {
    return timeoutSeconds;
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    checkOpen();
    Misuse.requireNotNegative("timeout", seconds);
    timeoutSeconds = seconds;
  }

  @Override
  public int getMaxFieldSize() {
    return 0;
  }

  /** Values are never cut short, so the limit stays 0. */
  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    Misuse.requireNotNegative("field size", bytes);
  }

  @Override
  public boolean isPoolable() {
    return poolable;
  }

  @Override
  public void setPoolable(boolean poolable) {
    this.poolable = poolable;
  }

  @Override
  public boolean isCloseOnCompletion() {
    return closeOnCompletion;
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    checkOpen();
    closeOnCompletion = true;
  }

  @Override
  public int getFetchDirection() {
    return ResultSet.FETCH_FORWARD;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    Misuse.requireForward(direction);
  }

  @Override
  public int getResultSetType() {
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public int getResultSetConcurrency() {
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public int getResultSetHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public void setCursorName(String name) throws SQLException {
    throw Misuse.unsupported("named cursors");
  }

  // The defaults of these three quote as standard SQL does, which BigQuery reads differently.

  @Override
  public String enquoteLiteral(String text) {
    return isAnsi() ? "'" + text.replace("'", "''") + "'" : Literals.string(text);
  }

  @Override
  public String enquoteNCharLiteral(String text) {
    return enquoteLiteral(text);
  }

  @Override
  public String enquoteIdentifier(String name, boolean alwaysQuote) throws SQLException {
    if (isAnsi()) {
      return Statement.super.enquoteIdentifier(name, alwaysQuote);
    }
    return alwaysQuote ? Identifiers.quote(name) : Identifiers.quoteIfNeeded(name);
  }

  abstract boolean isAnsi();
}

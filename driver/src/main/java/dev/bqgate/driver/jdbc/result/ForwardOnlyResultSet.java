package dev.bqgate.driver.jdbc.result;

import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.jdbc.support.Misuse;
import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/** The fixed answers of a cursor that only moves forward and changes nothing. */
abstract class ForwardOnlyResultSet extends UnmodifiableLabels {
  private static SQLException forwardOnly() {
    return SqlState.NOT_SUPPORTED.error("Result sets are forward-only. Move with next().");
  }

  @Override
  public int getType() {
    return TYPE_FORWARD_ONLY;
  }

  @Override
  public int getConcurrency() {
    return CONCUR_READ_ONLY;
  }

  @Override
  public int getHoldability() {
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public int getFetchDirection() {
    return FETCH_FORWARD;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    Misuse.requireForward(direction);
  }

  @Override
  public boolean rowUpdated() {
    return false;
  }

  @Override
  public boolean rowInserted() {
    return false;
  }

  @Override
  public boolean rowDeleted() {
    return false;
  }

  /** Warnings belong to the statement. */
  @Override
  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  public void clearWarnings() {}

  @Override
  public String getCursorName() throws SQLException {
    throw Misuse.unsupported("named cursors");
  }

  @Override
  public void beforeFirst() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public void afterLast() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean first() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean last() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean previous() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    throw forwardOnly();
  }

  @Override
  public void refreshRow() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public void insertRow() throws SQLException {
    throw Misuse.readOnlyResult();
  }

  @Override
  public void updateRow() throws SQLException {
    throw Misuse.readOnlyResult();
  }

  @Override
  public void deleteRow() throws SQLException {
    throw Misuse.readOnlyResult();
  }

  @Override
  public void cancelRowUpdates() throws SQLException {
    throw Misuse.readOnlyResult();
  }

  @Override
  public void moveToInsertRow() throws SQLException {
    throw Misuse.readOnlyResult();
  }

  @Override
  public void moveToCurrentRow() throws SQLException {
    throw Misuse.readOnlyResult();
  }
}

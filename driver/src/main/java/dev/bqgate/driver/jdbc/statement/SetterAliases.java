package dev.bqgate.driver.jdbc.statement;

import dev.bqgate.driver.jdbc.support.Misuse;
import java.io.InputStream;
import java.io.Reader;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import org.jspecify.annotations.Nullable;

/**
 * The setters that are another setter under a second name, and those that BigQuery has no type for.
 */
abstract class SetterAliases extends BqgateStatement implements PreparedStatement {
  private static final long WHOLE_STREAM = -1;

  SetterAliases(StatementHost host) {
    super(host);
  }

  @Override
  public void setNString(int position, @Nullable String value) throws SQLException {
    setString(position, value);
  }

  @Override
  public void setNClob(int position, @Nullable NClob value) throws SQLException {
    setClob(position, value);
  }

  @Override
  public void setBinaryStream(int position, @Nullable InputStream value) throws SQLException {
    setBinaryStream(position, value, WHOLE_STREAM);
  }

  @Override
  public void setBinaryStream(int position, @Nullable InputStream value, int length)
      throws SQLException {
    setBinaryStream(position, value, (long) length);
  }

  @Override
  public void setBlob(int position, @Nullable InputStream value) throws SQLException {
    setBinaryStream(position, value);
  }

  @Override
  public void setBlob(int position, @Nullable InputStream value, long length) throws SQLException {
    setBinaryStream(position, value, length);
  }

  @Override
  public void setAsciiStream(int position, @Nullable InputStream value) throws SQLException {
    setAsciiStream(position, value, WHOLE_STREAM);
  }

  @Override
  public void setAsciiStream(int position, @Nullable InputStream value, int length)
      throws SQLException {
    setAsciiStream(position, value, (long) length);
  }

  @Override
  public void setCharacterStream(int position, @Nullable Reader value) throws SQLException {
    setCharacterStream(position, value, WHOLE_STREAM);
  }

  @Override
  public void setCharacterStream(int position, @Nullable Reader value, int length)
      throws SQLException {
    setCharacterStream(position, value, (long) length);
  }

  @Override
  public void setNCharacterStream(int position, @Nullable Reader value) throws SQLException {
    setCharacterStream(position, value);
  }

  @Override
  public void setNCharacterStream(int position, @Nullable Reader value, long length)
      throws SQLException {
    setCharacterStream(position, value, length);
  }

  @Override
  public void setClob(int position, @Nullable Reader value) throws SQLException {
    setCharacterStream(position, value);
  }

  @Override
  public void setClob(int position, @Nullable Reader value, long length) throws SQLException {
    setCharacterStream(position, value, length);
  }

  @Override
  public void setNClob(int position, @Nullable Reader value) throws SQLException {
    setCharacterStream(position, value);
  }

  @Override
  public void setNClob(int position, @Nullable Reader value, long length) throws SQLException {
    setCharacterStream(position, value, length);
  }

  @Override
  @Deprecated
  public void setUnicodeStream(int position, InputStream value, int length) throws SQLException {
    throw Misuse.unsupported("setUnicodeStream; use setCharacterStream");
  }

  @Override
  public void setRef(int position, @Nullable Ref value) throws SQLException {
    throw Misuse.unsupported("REF values");
  }

  @Override
  public void setRowId(int position, @Nullable RowId value) throws SQLException {
    throw Misuse.unsupported("ROWID values");
  }

  @Override
  public void setSQLXML(int position, @Nullable SQLXML value) throws SQLException {
    throw Misuse.unsupported("XML values");
  }
}

package dev.bqgate.driver.jdbc.statement;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Sets an {@code @name} parameter through the setter that takes its position. */
abstract class NamedSetters extends BqgatePreparedStatement implements CallableStatement {

  NamedSetters(StatementHost host, String sql) throws SQLException {
    super(host, sql);
  }

  @Override
  public void setURL(String name, @Nullable URL value) throws SQLException {
    setURL(positionOf(name), value);
  }

  @Override
  public void setNull(String name, int sqlType) throws SQLException {
    setNull(positionOf(name), sqlType);
  }

  @Override
  public void setBoolean(String name, boolean value) throws SQLException {
    setBoolean(positionOf(name), value);
  }

  @Override
  public void setByte(String name, byte value) throws SQLException {
    setByte(positionOf(name), value);
  }

  @Override
  public void setShort(String name, short value) throws SQLException {
    setShort(positionOf(name), value);
  }

  @Override
  public void setInt(String name, int value) throws SQLException {
    setInt(positionOf(name), value);
  }

  @Override
  public void setLong(String name, long value) throws SQLException {
    setLong(positionOf(name), value);
  }

  @Override
  public void setFloat(String name, float value) throws SQLException {
    setFloat(positionOf(name), value);
  }

  @Override
  public void setDouble(String name, double value) throws SQLException {
    setDouble(positionOf(name), value);
  }

  @Override
  public void setBigDecimal(String name, @Nullable BigDecimal value) throws SQLException {
    setBigDecimal(positionOf(name), value);
  }

  @Override
  public void setString(String name, @Nullable String value) throws SQLException {
    setString(positionOf(name), value);
  }

  @Override
  public void setBytes(String name, byte @Nullable [] value) throws SQLException {
    setBytes(positionOf(name), value);
  }

  @Override
  public void setDate(String name, @Nullable Date value) throws SQLException {
    setDate(positionOf(name), value);
  }

  @Override
  public void setTime(String name, @Nullable Time value) throws SQLException {
    setTime(positionOf(name), value);
  }

  @Override
  public void setTimestamp(String name, @Nullable Timestamp value) throws SQLException {
    setTimestamp(positionOf(name), value);
  }

  @Override
  public void setAsciiStream(String name, @Nullable InputStream value, int length)
      throws SQLException {
    setAsciiStream(positionOf(name), value, length);
  }

  @Override
  public void setBinaryStream(String name, @Nullable InputStream value, int length)
      throws SQLException {
    setBinaryStream(positionOf(name), value, length);
  }

  @Override
  public void setObject(String name, @Nullable Object value, int sqlType, int scale)
      throws SQLException {
    setObject(positionOf(name), value, sqlType, scale);
  }

  @Override
  public void setObject(String name, @Nullable Object value, int sqlType) throws SQLException {
    setObject(positionOf(name), value, sqlType);
  }

  @Override
  public void setCharacterStream(String name, @Nullable Reader value, int length)
      throws SQLException {
    setCharacterStream(positionOf(name), value, length);
  }

  @Override
  public void setDate(String name, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    setDate(positionOf(name), value, calendar);
  }

  @Override
  public void setTime(String name, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    setTime(positionOf(name), value, calendar);
  }

  @Override
  public void setTimestamp(String name, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    setTimestamp(positionOf(name), value, calendar);
  }

  @Override
  public void setNull(String name, int sqlType, @Nullable String typeName) throws SQLException {
    setNull(positionOf(name), sqlType, typeName);
  }

  @Override
  public void setRowId(String name, @Nullable RowId value) throws SQLException {
    setRowId(positionOf(name), value);
  }

  @Override
  public void setNString(String name, @Nullable String value) throws SQLException {
    setNString(positionOf(name), value);
  }

  @Override
  public void setNCharacterStream(String name, @Nullable Reader value, long length)
      throws SQLException {
    setNCharacterStream(positionOf(name), value, length);
  }

  @Override
  public void setNClob(String name, @Nullable NClob value) throws SQLException {
    setNClob(positionOf(name), value);
  }

  @Override
  public void setClob(String name, @Nullable Reader value, long length) throws SQLException {
    setClob(positionOf(name), value, length);
  }

  @Override
  public void setBlob(String name, @Nullable InputStream value, long length) throws SQLException {
    setBlob(positionOf(name), value, length);
  }

  @Override
  public void setNClob(String name, @Nullable Reader value, long length) throws SQLException {
    setNClob(positionOf(name), value, length);
  }

  @Override
  public void setSQLXML(String name, @Nullable SQLXML value) throws SQLException {
    setSQLXML(positionOf(name), value);
  }

  @Override
  public void setBlob(String name, @Nullable Blob value) throws SQLException {
    setBlob(positionOf(name), value);
  }

  @Override
  public void setClob(String name, @Nullable Clob value) throws SQLException {
    setClob(positionOf(name), value);
  }

  @Override
  public void setAsciiStream(String name, @Nullable InputStream value, long length)
      throws SQLException {
    setAsciiStream(positionOf(name), value, length);
  }

  @Override
  public void setBinaryStream(String name, @Nullable InputStream value, long length)
      throws SQLException {
    setBinaryStream(positionOf(name), value, length);
  }

  @Override
  public void setCharacterStream(String name, @Nullable Reader value, long length)
      throws SQLException {
    setCharacterStream(positionOf(name), value, length);
  }

  @Override
  public void setAsciiStream(String name, @Nullable InputStream value) throws SQLException {
    setAsciiStream(positionOf(name), value);
  }

  @Override
  public void setBinaryStream(String name, @Nullable InputStream value) throws SQLException {
    setBinaryStream(positionOf(name), value);
  }

  @Override
  public void setCharacterStream(String name, @Nullable Reader value) throws SQLException {
    setCharacterStream(positionOf(name), value);
  }

  @Override
  public void setNCharacterStream(String name, @Nullable Reader value) throws SQLException {
    setNCharacterStream(positionOf(name), value);
  }

  @Override
  public void setClob(String name, @Nullable Reader value) throws SQLException {
    setClob(positionOf(name), value);
  }

  @Override
  public void setBlob(String name, @Nullable InputStream value) throws SQLException {
    setBlob(positionOf(name), value);
  }

  @Override
  public void setNClob(String name, @Nullable Reader value) throws SQLException {
    setNClob(positionOf(name), value);
  }

  @Override
  public void setObject(String name, @Nullable Object value, SQLType sqlType, int scale)
      throws SQLException {
    setObject(positionOf(name), value, sqlType, scale);
  }
}

package dev.bqgate.driver.jdbc.statement;

import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a procedure's OUT parameters, with the conversions of a result set. */
abstract class OutValueGetters extends NamedSetters {

  OutValueGetters(StatementHost host, String sql) throws SQLException {
    super(host, sql);
  }

  /** The one row of OUT values from the last call, with the cursor on it. */
  abstract ResultSet outValues() throws SQLException;

  /** The label under which {@link #outValues} holds a parameter. */
  abstract String outLabel(int position) throws SQLException;

  @Override
  public @Nullable String getString(int position) throws SQLException {
    return outValues().getString(outLabel(position));
  }

  @Override
  public boolean getBoolean(int position) throws SQLException {
    return outValues().getBoolean(outLabel(position));
  }

  @Override
  public byte getByte(int position) throws SQLException {
    return outValues().getByte(outLabel(position));
  }

  @Override
  public short getShort(int position) throws SQLException {
    return outValues().getShort(outLabel(position));
  }

  @Override
  public int getInt(int position) throws SQLException {
    return outValues().getInt(outLabel(position));
  }

  @Override
  public long getLong(int position) throws SQLException {
    return outValues().getLong(outLabel(position));
  }

  @Override
  public float getFloat(int position) throws SQLException {
    return outValues().getFloat(outLabel(position));
  }

  @Override
  public double getDouble(int position) throws SQLException {
    return outValues().getDouble(outLabel(position));
  }

  @Override
  @Deprecated
  public @Nullable BigDecimal getBigDecimal(int position, int scale) throws SQLException {
    return outValues().getBigDecimal(outLabel(position), scale);
  }

  @Override
  public byte @Nullable [] getBytes(int position) throws SQLException {
    return outValues().getBytes(outLabel(position));
  }

  @Override
  public @Nullable Date getDate(int position) throws SQLException {
    return outValues().getDate(outLabel(position));
  }

  @Override
  public @Nullable Time getTime(int position) throws SQLException {
    return outValues().getTime(outLabel(position));
  }

  @Override
  public @Nullable Timestamp getTimestamp(int position) throws SQLException {
    return outValues().getTimestamp(outLabel(position));
  }

  @Override
  public @Nullable Object getObject(int position) throws SQLException {
    return outValues().getObject(outLabel(position));
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int position) throws SQLException {
    return outValues().getBigDecimal(outLabel(position));
  }

  @Override
  public @Nullable Object getObject(int position, Map<String, Class<?>> types) throws SQLException {
    return outValues().getObject(outLabel(position), types);
  }

  @Override
  public @Nullable Ref getRef(int position) throws SQLException {
    return outValues().getRef(outLabel(position));
  }

  @Override
  public @Nullable Blob getBlob(int position) throws SQLException {
    return outValues().getBlob(outLabel(position));
  }

  @Override
  public @Nullable Clob getClob(int position) throws SQLException {
    return outValues().getClob(outLabel(position));
  }

  @Override
  public @Nullable Array getArray(int position) throws SQLException {
    return outValues().getArray(outLabel(position));
  }

  @Override
  public @Nullable Date getDate(int position, @Nullable Calendar calendar) throws SQLException {
    return outValues().getDate(outLabel(position), calendar);
  }

  @Override
  public @Nullable Time getTime(int position, @Nullable Calendar calendar) throws SQLException {
    return outValues().getTime(outLabel(position), calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int position, @Nullable Calendar calendar)
      throws SQLException {
    return outValues().getTimestamp(outLabel(position), calendar);
  }

  @Override
  public @Nullable URL getURL(int position) throws SQLException {
    return outValues().getURL(outLabel(position));
  }

  @Override
  public @Nullable String getString(String name) throws SQLException {
    return getString(positionOf(name));
  }

  @Override
  public boolean getBoolean(String name) throws SQLException {
    return getBoolean(positionOf(name));
  }

  @Override
  public byte getByte(String name) throws SQLException {
    return getByte(positionOf(name));
  }

  @Override
  public short getShort(String name) throws SQLException {
    return getShort(positionOf(name));
  }

  @Override
  public int getInt(String name) throws SQLException {
    return getInt(positionOf(name));
  }

  @Override
  public long getLong(String name) throws SQLException {
    return getLong(positionOf(name));
  }

  @Override
  public float getFloat(String name) throws SQLException {
    return getFloat(positionOf(name));
  }

  @Override
  public double getDouble(String name) throws SQLException {
    return getDouble(positionOf(name));
  }

  @Override
  public byte @Nullable [] getBytes(String name) throws SQLException {
    return getBytes(positionOf(name));
  }

  @Override
  public @Nullable Date getDate(String name) throws SQLException {
    return getDate(positionOf(name));
  }

  @Override
  public @Nullable Time getTime(String name) throws SQLException {
    return getTime(positionOf(name));
  }

  @Override
  public @Nullable Timestamp getTimestamp(String name) throws SQLException {
    return getTimestamp(positionOf(name));
  }

  @Override
  public @Nullable Object getObject(String name) throws SQLException {
    return getObject(positionOf(name));
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(String name) throws SQLException {
    return getBigDecimal(positionOf(name));
  }

  @Override
  public @Nullable Object getObject(String name, Map<String, Class<?>> types) throws SQLException {
    return getObject(positionOf(name), types);
  }

  @Override
  public @Nullable Ref getRef(String name) throws SQLException {
    return getRef(positionOf(name));
  }

  @Override
  public @Nullable Blob getBlob(String name) throws SQLException {
    return getBlob(positionOf(name));
  }

  @Override
  public @Nullable Clob getClob(String name) throws SQLException {
    return getClob(positionOf(name));
  }

  @Override
  public @Nullable Array getArray(String name) throws SQLException {
    return getArray(positionOf(name));
  }

  @Override
  public @Nullable Date getDate(String name, @Nullable Calendar calendar) throws SQLException {
    return getDate(positionOf(name), calendar);
  }

  @Override
  public @Nullable Time getTime(String name, @Nullable Calendar calendar) throws SQLException {
    return getTime(positionOf(name), calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(String name, @Nullable Calendar calendar)
      throws SQLException {
    return getTimestamp(positionOf(name), calendar);
  }

  @Override
  public @Nullable URL getURL(String name) throws SQLException {
    return getURL(positionOf(name));
  }

  @Override
  public @Nullable RowId getRowId(int position) throws SQLException {
    return outValues().getRowId(outLabel(position));
  }

  @Override
  public @Nullable RowId getRowId(String name) throws SQLException {
    return getRowId(positionOf(name));
  }

  @Override
  public @Nullable NClob getNClob(int position) throws SQLException {
    return outValues().getNClob(outLabel(position));
  }

  @Override
  public @Nullable NClob getNClob(String name) throws SQLException {
    return getNClob(positionOf(name));
  }

  @Override
  public @Nullable SQLXML getSQLXML(int position) throws SQLException {
    return outValues().getSQLXML(outLabel(position));
  }

  @Override
  public @Nullable SQLXML getSQLXML(String name) throws SQLException {
    return getSQLXML(positionOf(name));
  }

  @Override
  public @Nullable String getNString(int position) throws SQLException {
    return outValues().getNString(outLabel(position));
  }

  @Override
  public @Nullable String getNString(String name) throws SQLException {
    return getNString(positionOf(name));
  }

  @Override
  public @Nullable Reader getNCharacterStream(int position) throws SQLException {
    return outValues().getNCharacterStream(outLabel(position));
  }

  @Override
  public @Nullable Reader getNCharacterStream(String name) throws SQLException {
    return getNCharacterStream(positionOf(name));
  }

  @Override
  public @Nullable Reader getCharacterStream(int position) throws SQLException {
    return outValues().getCharacterStream(outLabel(position));
  }

  @Override
  public @Nullable Reader getCharacterStream(String name) throws SQLException {
    return getCharacterStream(positionOf(name));
  }

  @Override
  public <T> @Nullable T getObject(int position, Class<T> type) throws SQLException {
    return outValues().getObject(outLabel(position), type);
  }

  @Override
  public <T> @Nullable T getObject(String name, Class<T> type) throws SQLException {
    return getObject(positionOf(name), type);
  }
}

package dev.bqgate.driver.jdbc.result;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.bqgate.driver.jdbc.support.Misuse;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The seldom used getters, each written in terms of a common one. */
abstract class DerivedGetters extends LabelledResultSet {
  @Override
  public @Nullable Object getObject(int column, Map<String, Class<?>> types) throws SQLException {
    return getObject(column);
  }

  @Override
  public @Nullable Array getArray(int column) throws SQLException {
    return getObject(column, Array.class);
  }

  @Override
  public @Nullable Blob getBlob(int column) throws SQLException {
    return getObject(column, Blob.class);
  }

  @Override
  public @Nullable Clob getClob(int column) throws SQLException {
    return getObject(column, Clob.class);
  }

  @Override
  public @Nullable String getNString(int column) throws SQLException {
    return getString(column);
  }

  @Override
  @Deprecated
  public @Nullable BigDecimal getBigDecimal(int column, int scale) throws SQLException {
    BigDecimal value = getBigDecimal(column);
    return value == null ? null : value.setScale(scale, RoundingMode.HALF_UP);
  }

  @Override
  public @Nullable Reader getCharacterStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Reader getNCharacterStream(int column) throws SQLException {
    return getCharacterStream(column);
  }

  @Override
  public @Nullable InputStream getBinaryStream(int column) throws SQLException {
    byte[] bytes = getBytes(column);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public @Nullable InputStream getAsciiStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new ByteArrayInputStream(text.getBytes(US_ASCII));
  }

  @Override
  @Deprecated
  public InputStream getUnicodeStream(int column) throws SQLException {
    throw Misuse.unsupported("getUnicodeStream; use getCharacterStream");
  }

  @Override
  public NClob getNClob(int column) throws SQLException {
    throw Misuse.unsupported("NCLOB values");
  }

  @Override
  public Ref getRef(int column) throws SQLException {
    throw Misuse.unsupported("REF values");
  }

  @Override
  public RowId getRowId(int column) throws SQLException {
    throw Misuse.unsupported("ROWID values");
  }

  @Override
  public SQLXML getSQLXML(int column) throws SQLException {
    throw Misuse.unsupported("XML values");
  }

  @Override
  public URL getURL(int column) throws SQLException {
    throw Misuse.unsupported("DATALINK values");
  }
}

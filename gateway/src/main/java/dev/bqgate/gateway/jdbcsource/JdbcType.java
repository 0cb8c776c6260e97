package dev.bqgate.gateway.jdbcsource;

import static java.util.Map.entry;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column's type as its driver describes it.
 *
 * @param code a constant of {@link Types}
 * @param name the database's own name for it, in lower case
 */
record JdbcType(int code, String name, int precision, int scale) {
  private static final Pattern SIZE = Pattern.compile("\\((\\d{1,9})(?:, ?(\\d{1,9}))?\\)");
  private static final Pattern ARRAY_MARK = Pattern.compile("^_|( array(\\[\\d+])?|\\[])$");
  private static final Map<String, Integer> ELEMENT_CODES =
      Map.ofEntries(
          entry("bool", Types.BOOLEAN),
          entry("boolean", Types.BOOLEAN),
          entry("tinyint", Types.BIGINT),
          entry("smallint", Types.BIGINT),
          entry("integer", Types.BIGINT),
          entry("bigint", Types.BIGINT),
          entry("int2", Types.BIGINT),
          entry("int4", Types.BIGINT),
          entry("int8", Types.BIGINT),
          entry("real", Types.REAL),
          entry("float4", Types.REAL),
          entry("float", Types.DOUBLE),
          entry("float8", Types.DOUBLE),
          entry("double precision", Types.DOUBLE),
          entry("numeric", Types.NUMERIC),
          entry("decimal", Types.NUMERIC),
          entry("decfloat", Types.NUMERIC),
          entry("bytea", Types.VARBINARY),
          entry("binary", Types.VARBINARY),
          entry("binary varying", Types.VARBINARY),
          entry("binary large object", Types.VARBINARY),
          entry("date", Types.DATE),
          entry("time", Types.TIME),
          entry("timestamp", Types.TIMESTAMP),
          entry("timestamp with time zone", Types.TIMESTAMP_WITH_TIMEZONE));

  static JdbcType of(ResultSetMetaData metadata, int column) throws SQLException {
    return new JdbcType(
        metadata.getColumnType(column),
        Objects.requireNonNullElse(metadata.getColumnTypeName(column), "").toLowerCase(Locale.ROOT),
        metadata.getPrecision(column),
        metadata.getScale(column));
  }

  /** The element type of this array type. JDBC tells it only through the name. */
  JdbcType element() {
    String element = ARRAY_MARK.matcher(name).replaceFirst("");
    if (ARRAY_MARK.matcher(element).find() || element.equals(name) || element.startsWith("row(")) {
      return new JdbcType(Types.JAVA_OBJECT, element, 0, 0);
    }
    Matcher size = SIZE.matcher(element);
    boolean sized = size.find();
    int digits = sized ? Integer.parseInt(size.group(1)) : 0;
    int places = sized && size.group(2) != null ? Integer.parseInt(size.group(2)) : 0;
    String bare = size.replaceAll("");
    return new JdbcType(ELEMENT_CODES.getOrDefault(bare, Types.OTHER), bare, digits, places);
  }
}

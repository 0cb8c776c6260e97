package dev.bqgate.driver.jdbc.type;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.api.BigQueryType;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Settings;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC type of each BigQuery type. Results, parameters, {@code getColumns} and a gateway's
 * Avatica endpoint all take their answer from here.
 */
public record TypeMapping(boolean nestedAsJson, int stringLength) {
  public TypeMapping(Settings settings) {
    this(settings.get(Options.NESTED_AS_JSON), settings.get(Options.STRING_COLUMN_LENGTH));
  }

  /** The constant of {@link Types} for a kind, before {@code NestedAsJson} applies. */
  public static int code(TypeKind kind) {
    return switch (kind) {
      case INT64 -> Types.BIGINT;
      case FLOAT64 -> Types.DOUBLE;
      case BOOL -> Types.BOOLEAN;
      case NUMERIC, BIGNUMERIC -> Types.NUMERIC;
      case STRING, JSON, GEOGRAPHY, INTERVAL, RANGE -> Types.VARCHAR;
      case BYTES -> Types.VARBINARY;
      case DATE -> Types.DATE;
      case TIME -> Types.TIME;
      case DATETIME, TIMESTAMP -> Types.TIMESTAMP;
      case ARRAY -> Types.ARRAY;
      case STRUCT -> Types.STRUCT;
    };
  }

  /** The type that a constant of {@link Types} asks for, or null if it does not settle one. */
  public static @Nullable SqlType typeFor(int code) {
    return switch (code) {
      case Types.BIGINT, Types.INTEGER, Types.SMALLINT, Types.TINYINT -> SqlType.INT64;
      case Types.DOUBLE, Types.FLOAT, Types.REAL -> SqlType.FLOAT64;
      case Types.BOOLEAN, Types.BIT -> SqlType.BOOL;
      case Types.NUMERIC, Types.DECIMAL -> SqlType.NUMERIC;
      case Types.VARCHAR,
          Types.CHAR,
          Types.LONGVARCHAR,
          Types.NVARCHAR,
          Types.NCHAR,
          Types.LONGNVARCHAR,
          Types.CLOB,
          Types.NCLOB ->
          SqlType.STRING;
      case Types.VARBINARY, Types.BINARY, Types.LONGVARBINARY, Types.BLOB -> SqlType.BYTES;
      case Types.DATE -> SqlType.DATE;
      case Types.TIME -> SqlType.TIME;
      case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> SqlType.TIMESTAMP;
      default -> null;
    };
  }

  /** Reads a GoogleSQL type, or the name of a JDBC type such as VARCHAR. */
  public static SqlType typeNamed(String name) throws SQLException {
    for (JDBCType standard : JDBCType.values()) {
      SqlType type = typeFor(standard.getVendorTypeNumber());
      if (type != null && standard.name().equalsIgnoreCase(name)) {
        return type;
      }
    }
    return BigQueryType.of(name).type();
  }

  public JdbcType of(SqlType type) {
    TypeKind kind = type.kind();
    return switch (kind) {
      case INT64 -> named(kind, Long.class, 19, 0, 20);
      case FLOAT64 -> named(kind, Double.class, 17, 0, 24);
      case BOOL -> named(kind, Boolean.class, 1, 0, 5);
      case NUMERIC, BIGNUMERIC -> {
        var decimal = (SqlType.Scalar) type;
        yield named(
            kind, BigDecimal.class, decimal.precision(), decimal.scale(), decimal.precision() + 2);
      }
      case STRING, JSON, GEOGRAPHY -> sized(kind, String.class, length(type));
      case INTERVAL, RANGE -> sized(kind, String.class, 56);
      case BYTES -> sized(kind, byte[].class, length(type));
      case DATE -> sized(kind, Date.class, 10);
      case TIME -> named(kind, Time.class, 15, 6, 15);
      case DATETIME, TIMESTAMP -> named(kind, Timestamp.class, 26, 6, 26);
      case ARRAY -> nested(kind, Array.class);
      case STRUCT -> nested(kind, Struct.class);
    };
  }

  private int length(SqlType type) {
    long declared = ((SqlType.Scalar) type).size();
    return declared == 0 ? stringLength : (int) Math.min(declared, Integer.MAX_VALUE);
  }

  private JdbcType nested(TypeKind kind, Class<?> objectClass) {
    // Tools such as DBeaver go by the name, and would ask a STRUCT column for a Struct.
    return nestedAsJson ? of(SqlType.STRING) : named(kind, objectClass, 0, 0, stringLength);
  }

  private static JdbcType sized(TypeKind kind, Class<?> objectClass, int size) {
    return named(kind, objectClass, size, 0, size);
  }

  private static JdbcType named(
      TypeKind kind, Class<?> objectClass, int precision, int scale, int displaySize) {
    return new JdbcType(code(kind), kind.name(), objectClass, precision, scale, displaySize);
  }
}

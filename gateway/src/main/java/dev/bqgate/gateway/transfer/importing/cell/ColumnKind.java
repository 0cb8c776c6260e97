package dev.bqgate.gateway.transfer.importing.cell;

import java.sql.Types;

/** The families of target columns whose limits can be checked. */
public enum ColumnKind {
  BOOLEAN(Types.BOOLEAN),
  INT8(Types.TINYINT),
  INT16(Types.SMALLINT),
  INT32(Types.INTEGER),
  INT64(Types.BIGINT),
  DECIMAL(Types.DECIMAL),
  REAL(Types.REAL),
  DOUBLE(Types.DOUBLE),
  TEXT(Types.VARCHAR),
  /** JSON that the database takes as UTF-8 bytes. */
  JSON(Types.VARBINARY),
  JSONB(Types.OTHER),
  UUID(Types.OTHER),
  BINARY(Types.VARBINARY),
  DATE(Types.DATE),
  TIME(Types.TIME),
  TIMESTAMP(Types.TIMESTAMP),
  TIMESTAMP_WITH_ZONE(Types.TIMESTAMP_WITH_TIMEZONE),
  INTERVAL(Types.OTHER),
  /** A type that might change a value in ways that we cannot foresee. */
  UNKNOWN(Types.OTHER);

  private final int jdbcType;

  ColumnKind(int jdbcType) {
    this.jdbcType = jdbcType;
  }

  int jdbcType() {
    return jdbcType;
  }

  public static ColumnKind ofJdbc(int type) {
    return switch (type) {
      case Types.BOOLEAN, Types.BIT -> BOOLEAN;
      case Types.TINYINT -> INT8;
      case Types.SMALLINT -> INT16;
      case Types.INTEGER -> INT32;
      case Types.BIGINT -> INT64;
      case Types.DECIMAL, Types.NUMERIC -> DECIMAL;
      case Types.REAL -> REAL;
      case Types.DOUBLE, Types.FLOAT -> DOUBLE;
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> TEXT;
      case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> TEXT;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> BINARY;
      case Types.DATE -> DATE;
      case Types.TIME -> TIME;
      case Types.TIMESTAMP -> TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> TIMESTAMP_WITH_ZONE;
      default -> UNKNOWN;
    };
  }
}

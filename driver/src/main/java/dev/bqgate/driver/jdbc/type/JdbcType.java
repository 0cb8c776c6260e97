package dev.bqgate.driver.jdbc.type;

import java.sql.Types;

/**
 * How JDBC presents a BigQuery type.
 *
 * @param code a constant of {@link Types}
 * @param objectClass the class of what {@code getObject} gives
 * @param precision digits for a number, characters or bytes for the rest
 * @param displaySize the characters that its text usually fits in
 */
public record JdbcType(
    int code, String name, Class<?> objectClass, int precision, int scale, int displaySize) {
  /** For the columns of DatabaseMetaData's results that JDBC declares as int. */
  public static final JdbcType INTEGER =
      new JdbcType(Types.INTEGER, "INT64", Integer.class, 10, 0, 11);

  /** For those that it declares as short. */
  public static final JdbcType SMALLINT =
      new JdbcType(Types.SMALLINT, "INT64", Integer.class, 5, 0, 6);

  public boolean isNumber() {
    return Number.class.isAssignableFrom(objectClass);
  }
}

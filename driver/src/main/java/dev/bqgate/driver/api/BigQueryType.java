package dev.bqgate.driver.api;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.jdbc.type.TypeMapping;
import dev.bqgate.driver.jdbc.type.TypeParser;
import java.sql.SQLException;
import java.sql.SQLType;

/**
 * Names a parameter's type exactly, where JDBC has no constant for it: {@code setObject(1, text,
 * BigQueryType.of("JSON"))}.
 */
public record BigQueryType(SqlType type) implements SQLType {
  /** Reads a GoogleSQL type, such as {@code DATETIME} or {@code ARRAY<STRUCT<id INT64>>}. */
  public static BigQueryType of(String name) throws SQLException {
    return new BigQueryType(TypeParser.parse(name));
  }

  @Override
  public String getName() {
    return type.toString();
  }

  @Override
  public String getVendor() {
    return "dev.bqgate";
  }

  @Override
  public Integer getVendorTypeNumber() {
    return TypeMapping.code(type.kind());
  }
}

package dev.bqgate.driver.api;

import dev.bqgate.dialect.syntax.parser.GoogleSql;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.backend.SqlState;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Types;
import java.util.Optional;

/**
 * Names a parameter's type exactly, where JDBC has no constant for it: {@code setObject(1, text,
 * BigQueryType.of("JSON"))}.
 */
public record BigQueryType(SqlType type) implements SQLType {
  /** Reads a GoogleSQL type, such as {@code DATETIME} or {@code ARRAY<STRUCT<id INT64>>}. */
  public static BigQueryType of(String name) throws SQLException {
    try {
      // Most names are one word, and need no parser to be loaded.
      Optional<TypeKind> kind = TypeKind.named(name.strip());
      return new BigQueryType(
          kind.isPresent() ? SqlType.Scalar.of(kind.get()) : GoogleSql.parseType(name));
    } catch (IllegalArgumentException e) {
      throw SqlState.INVALID_ARGUMENT.error(
          "'"
              + name
              + "' is not a full BigQuery type, such as INT64 or STRUCT<id INT64, name STRING>.",
          e);
    }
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
    return Types.OTHER;
  }
}

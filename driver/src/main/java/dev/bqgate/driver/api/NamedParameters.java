package dev.bqgate.driver.api;

import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.SQLType;
import org.jspecify.annotations.Nullable;

/** Sets the {@code @name} parameters of a prepared statement. Names match ignoring case. */
public interface NamedParameters {
  /** Binds a value with the type that its class implies. */
  void setObject(String name, @Nullable Object value) throws SQLException;

  /** Binds a value, or a typed NULL, as a {@link JDBCType} or a {@link BigQueryType}. */
  void setObject(String name, @Nullable Object value, SQLType type) throws SQLException;
}

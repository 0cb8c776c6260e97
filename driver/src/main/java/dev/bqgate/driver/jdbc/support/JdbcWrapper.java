package dev.bqgate.driver.jdbc.support;

import dev.bqgate.driver.backend.SqlState;
import java.sql.SQLException;
import java.sql.Wrapper;

/** Unwraps an object to any interface that it implements. */
public abstract class JdbcWrapper implements Wrapper {
  @Override
  public final <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw SqlState.INVALID_ARGUMENT.error(
          getClass().getSimpleName() + " does not offer " + type.getName() + ".");
    }
    return type.cast(this);
  }

  @Override
  public final boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}

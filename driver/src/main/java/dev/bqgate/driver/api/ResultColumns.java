package dev.bqgate.driver.api;

import dev.bqgate.dialect.type.Field;
import java.util.List;

/** Gives the full BigQuery types behind a {@code ResultSetMetaData}. */
public interface ResultColumns {
  List<Field> fields();
}

package dev.bqgate.gateway.transfer.importing.cell;

import dev.bqgate.driver.batch.Column;
import java.sql.SQLException;

/** Writes the cells of one source column that are not NULL. */
@FunctionalInterface
interface CellWriter {

  /** Throws an {@link SQLException} rather than let the database change the value. */
  void write(Column column, int row, RowSink sink) throws SQLException;
}

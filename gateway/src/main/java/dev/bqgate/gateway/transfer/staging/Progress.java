package dev.bqgate.gateway.transfer.staging;

import dev.bqgate.gateway.state.Tables;
import dev.bqgate.gateway.transfer.incremental.Watermark;
import dev.bqgate.gateway.transfer.incremental.WatermarkTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * What a write will have achieved: a watermark, or {@link LoadedFiles#adding files}. It is stored
 * before the commit is sent, and counts once the journal knows that the commit succeeded.
 */
@FunctionalInterface
public interface Progress {
  Progress NONE = (connection, writeId) -> {};

  void store(Connection connection, String writeId) throws SQLException;

  static Progress to(String watermarkName, Watermark next) {
    return (connection, writeId) -> {
      WatermarkTable.IN_STATE.replace(connection, writeId, Optional.empty(), next);
      Tables.update(
          connection,
          "UPDATE staged_writes SET watermark_name = ? WHERE write_id = ?",
          watermarkName,
          writeId);
    };
  }
}

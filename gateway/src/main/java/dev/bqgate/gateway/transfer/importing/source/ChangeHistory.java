package dev.bqgate.gateway.transfer.importing.source;

import com.google.api.services.bigquery.model.TableReference;
import com.google.common.collect.Comparators;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.driver.bigquery.job.Schemas;
import dev.bqgate.gateway.transfer.incremental.Cursor;
import dev.bqgate.gateway.transfer.incremental.WatermarkKey;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Follows the rows appended to a table, by BigQuery's own clock and change history. */
public final class ChangeHistory {
  /** The position is the instant before which every appended row has been delivered. */
  public static final Cursor CURSOR =
      new Cursor(List.of(Field.of("_CHANGE_TIMESTAMP", SqlType.TIMESTAMP)), 0, true);

  private static final Duration USUAL_WINDOW = Duration.ofDays(7);

  private final Source source;
  private final SourceReader reader;
  private final WatermarkKey key;

  public ChangeHistory(Source source, SourceReader reader, WatermarkKey key) throws SQLException {
    if (source.stored().isEmpty()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "Only an ordinary table has a change history. Give incremental_columns instead.");
    }
    this.source = source;
    this.reader = reader;
    this.key = key;
  }

  /** From a position, or from the table's beginning, until now. */
  public Portion.Period periodFrom(Optional<Instant> start) throws SQLException {
    Instant now = reader.serviceTime();
    if (start.isEmpty()) {
      return new Portion.Period(start, now);
    }
    Duration window = timeTravelWindow();
    if (start.get().isBefore(now.minus(window))) {
      throw SqlState.WRONG_STATE.error(
          ("The change history since %s has expired: BigQuery keeps it for %d hours. Empty the"
                  + " target and run %s to take a new snapshot.")
              .formatted(start.get(), window.toHours(), key.resetCall("")));
    }
    return new Portion.Period(start, Comparators.max(start.get(), now));
  }

  private Duration timeTravelWindow() throws SQLException {
    TableReference table = source.stored().orElseThrow().getTableReference();
    Long hours = null;
    try {
      hours =
          source
              .client
              .rest()
              .call(
                  api -> api.datasets().get(table.getProjectId(), table.getDatasetId()),
                  source.cancellation)
              .getMaxTimeTravelHours();
    } catch (SQLException e) {
      // For a user who may read the table alone, BigQuery itself refuses an earlier start.
      if (!SqlState.ACCESS_DENIED.matches(e)) {
        throw e;
      }
    }
    return hours == null ? USUAL_WINDOW : Duration.ofHours(hours);
  }

  public BatchStream read(List<String> columns, Portion.Period period) throws SQLException {
    if (period.start().equals(Optional.of(period.end()))) {
      return BatchStream.of(Schemas.toFields(source.schema()), List.of());
    }
    return reader.read(new Portion(columns, Optional.empty(), Optional.of(period)));
  }
}

package dev.bqgate.sandbox.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.sandbox.engine.catalog.Destination;
import dev.bqgate.sandbox.engine.catalog.Table;
import dev.bqgate.sandbox.http.Json;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;

/**
 * What {@code insertAll} and the Storage Write API have in common: writes to a table with no job.
 */
public final class StreamedRows {
  private final Table table;
  private final int partitionColumn;
  private final LocalDate today;

  public StreamedRows(Table table, Clock clock) {
    this.table = table;
    partitionColumn =
        Field.indexOf(table.fields(), table.resource().at("/timePartitioning/field").asText());
    today = LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
  }

  /**
   * The table as a destination.
   *
   * @param api {@code INSERT_ALL} or {@code STORAGE_WRITE}, which restrict later DML differently
   */
  public static Destination destination(Table table, String api) {
    ObjectNode job = Json.object().put("createDisposition", "CREATE_NEVER").put("streamedBy", api);
    return new Destination(table.name(), job);
  }

  /**
   * Returns the row, or throws {@link IllegalArgumentException} if its partition is too far off.
   */
  public List<?> check(List<?> row) {
    Object value = partitionColumn < 0 ? null : row.get(partitionColumn);
    if (value == null) {
      return row;
    }
    LocalDate day =
        value instanceof Instant instant
            ? LocalDate.ofInstant(instant, ZoneOffset.UTC)
            : value instanceof LocalDateTime dateTime ? dateTime.toLocalDate() : (LocalDate) value;
    if (day.isBefore(today.minusYears(10)) || day.isAfter(today.plusYears(1))) {
      throw new IllegalArgumentException(
          "Value %s for field %s of the destination table %s is outside the allowed bounds. You can only stream to date range within 10 years in the past and 1 year in the future relative to the current date."
              .formatted(value, table.fields().get(partitionColumn).name(), table.name()));
    }
    return row;
  }
}

package dev.bqgate.driver.bigquery.read;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to read of a table.
 *
 * @param columns top-level names, or none for all; they arrive in the table's order
 * @param rowRestriction a condition without parameters or subqueries, or empty for all rows
 * @param snapshotTime null for now
 */
public record Selection(
    List<String> columns, String rowRestriction, @Nullable Instant snapshotTime) {
  public static final Selection ALL = new Selection(List.of(), "", null);
}

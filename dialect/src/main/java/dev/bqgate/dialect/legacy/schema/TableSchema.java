package dev.bqgate.dialect.legacy.schema;

import dev.bqgate.dialect.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the translator needs to know of a table or view.
 *
 * @param legacyView the query of a view that is written in legacy SQL
 */
public record TableSchema(
    List<Field> fields, @Nullable String legacyView, @Nullable Partitioning partitioning) {
  /** An unpartitioned table. */
  public static TableSchema of(List<Field> fields) {
    return new TableSchema(fields, null, null);
  }

  /**
   * How a table is partitioned.
   *
   * @param column null for ingestion time
   * @param interval the width of an integer range, or 0 for partitions by time
   */
  public record Partitioning(@Nullable String column, long interval) {}
}

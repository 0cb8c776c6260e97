package dev.bqgate.gateway.planner.analysis;

import dev.bqgate.dialect.type.SqlType;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table that a statement names.
 *
 * @param database the attached or state database that holds it; null for BigQuery
 * @param path its name there, part by part
 * @param owner if not null, only the rows whose {@code owner} column holds this may be read
 */
public record SourceTable(
    @Nullable String database, List<String> path, List<Column> columns, @Nullable String owner) {
  /**
   * A column of the table.
   *
   * @param type null where BigQuery has no such type
   */
  public record Column(String name, @Nullable SqlType type) {}

  /** Finds tables by the names that a statement gives them. */
  public interface Finder {
    /** Throws if there is no such table. */
    SourceTable find(List<String> name) throws SQLException;
  }
}

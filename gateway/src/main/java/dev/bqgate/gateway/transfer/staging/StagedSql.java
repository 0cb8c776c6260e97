package dev.bqgate.gateway.transfer.staging;

import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.syntax.TypeNames;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TableName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The single statements that move every staged row into a target.
 *
 * @param columns the staging table's
 */
public record StagedSql(TableName staging, List<Field> columns, TableName target) {
  /** Aliases, since a bare table name can be taken for a column, and the reverse. */
  public static final String STAGED = "_bqgate_staged";

  public static final String TARGET = "_bqgate_target";

  public static String name(TableName table) {
    return Identifiers.quote(table.toString());
  }

  public static String column(String alias, String name) {
    return alias + "." + Identifiers.quoteIfNeeded(name);
  }

  /** The staged columns, as a select list. */
  public String values() {
    return columns.stream().map(field -> column(STAGED, field.name())).collect(joining(", "));
  }

  /** The staged columns, as an INSERT names them. */
  public String names() {
    return columns.stream()
        .map(field -> Identifiers.quoteIfNeeded(field.name()))
        .collect(joining(", "));
  }

  /** The start of a MERGE from a table or a parenthesized query, up to its WHEN clauses. */
  public String merge(String rows, String condition) {
    return "MERGE %s AS %s\nUSING %s AS %s\nON %s\n"
        .formatted(name(target), TARGET, rows, STAGED, condition);
  }

  /** Adds the rows, to one partition if a decorator names it. */
  public String insert(TableDefinition table, @Nullable String decorator) {
    return "INSERT INTO %s (%s)\nSELECT %s FROM %s AS %s"
        .formatted(
            name(target), names(table, decorator), values(table, decorator), name(staging), STAGED);
  }

  /**
   * Replaces the rows of the table or of one partition. A truncating job would be free, but drops
   * row access policies and whatever metadata it does not restate.
   */
  public String replace(String rows, TableDefinition table, @Nullable String decorator) {
    Partitioning partitioning = table.partitioning();
    String filter =
        partitioning != null && (decorator != null || table.requiresPartitionFilter())
            ? " AND " + partitioning.filter(TARGET, table.partitionType(), decorator)
            : "";
    return merge(rows, "FALSE")
        + "WHEN NOT MATCHED BY SOURCE%s THEN DELETE\nWHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)"
            .formatted(filter, names(table, decorator), values(table, decorator));
  }

  /** Puts a new table with the rows in the target's place. */
  public String recreate(String rows, TableDefinition table) {
    StringBuilder sql = new StringBuilder("CREATE OR REPLACE TABLE ").append(name(target));
    sql.append(table.fields().stream().map(TypeNames::column).collect(joining(", ", " (", ")\n")));
    if (table.partitioning() != null) {
      sql.append("PARTITION BY ")
          .append(table.partitioning().expression(table.partitionType()))
          .append('\n');
    }
    if (!table.clustering().isEmpty()) {
      sql.append(
          table.clustering().stream()
              .map(Identifiers::quoteIfNeeded)
              .collect(joining(", ", "CLUSTER BY ", "\n")));
    }
    List<String> options = new ArrayList<>();
    if (table.kmsKey() != null) {
      options.add("kms_key_name = " + Literals.string(table.kmsKey()));
    }
    if (table.requiresPartitionFilter()) {
      options.add("require_partition_filter = TRUE");
    }
    if (!options.isEmpty()) {
      sql.append("OPTIONS (").append(String.join(", ", options)).append(")\n");
    }
    return sql + "AS SELECT %s FROM %s AS %s".formatted(values(), rows, STAGED);
  }

  private String names(TableDefinition table, @Nullable String decorator) {
    return arrival(table, decorator) == null ? names() : Partitioning.ARRIVAL + ", " + names();
  }

  private String values(TableDefinition table, @Nullable String decorator) {
    String arrival = arrival(table, decorator);
    return arrival == null ? values() : arrival + ", " + values();
  }

  /** The arrival time that puts a row in the named partition, where no column does. */
  private static @Nullable String arrival(TableDefinition table, @Nullable String decorator) {
    Partitioning partitioning = table.partitioning();
    return decorator == null
            || partitioning == null
            || !partitioning.column().equals(Partitioning.ARRIVAL)
        ? null
        : Literals.of(SqlType.TIMESTAMP, partitioning.bounds(SqlType.TIMESTAMP, decorator).start());
  }
}

package dev.bqgate.gateway.transfer.exporting;

import static dev.bqgate.gateway.transfer.staging.StagedSql.STAGED;
import static dev.bqgate.gateway.transfer.staging.StagedSql.TARGET;
import static dev.bqgate.gateway.transfer.staging.StagedSql.column;
import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.ValueText;
import dev.bqgate.gateway.transfer.staging.Partitioning;
import dev.bqgate.gateway.transfer.staging.StagedSql;
import dev.bqgate.gateway.transfer.staging.TableDefinition;
import java.util.ArrayList;
import java.util.List;

/** The statements of the write modes that match rows by key. Each is a single MERGE. */
record KeyedSql(StagedSql staged, List<Field> keys, List<SortKey> order) {
  private static final String DELETES = "_bqgate_deletes";

  /** A query for one key that several staged rows share, and their number. */
  String duplicate() {
    return "SELECT %1$s, COUNT(*) AS _bqgate_rows FROM %2$s AS %3$s GROUP BY %1$s HAVING COUNT(*) > 1 LIMIT 1"
        .formatted(keyList(), StagedSql.name(staged.staging()), STAGED);
  }

  /** The staged rows, one for each key. */
  String rows() {
    String table = StagedSql.name(staged.staging());
    if (order.isEmpty()) {
      return table;
    }
    String sort =
        order.stream()
            .map(key -> column(STAGED, key.column()) + (key.descending() ? " DESC" : ""))
            .collect(joining(", "));
    return "(SELECT %s FROM %s AS %s WHERE TRUE QUALIFY ROW_NUMBER() OVER (PARTITION BY %s ORDER BY %s) = 1)"
        .formatted(staged.values(), table, STAGED, keyList(), sort);
  }

  String merge(WriteMode mode, TableDefinition target, KeyProfile profile) {
    String match = match(target, profile);
    String insert = " THEN INSERT (%s) VALUES (%s)".formatted(staged.names(), staged.values());
    return switch (mode) {
      case UPDATE -> staged.merge(rows(), match) + update();
      case DELETE -> staged.merge(rows(), match) + "WHEN MATCHED THEN DELETE";
      case UPDATE_THEN_INSERT ->
          staged.merge(rows(), match) + update() + "WHEN NOT MATCHED" + insert;
      case DELETE_THEN_INSERT -> {
        // Each row comes twice: one copy deletes what it matches, and one can match nothing.
        String twice =
            "(SELECT %s, %s FROM %s AS %s CROSS JOIN UNNEST([TRUE, FALSE]) AS %2$s)"
                .formatted(staged.values(), DELETES, rows(), STAGED);
        String deletes = column(STAGED, DELETES);
        yield staged.merge(twice, match + " AND " + deletes)
            + "WHEN MATCHED THEN DELETE\nWHEN NOT MATCHED AND NOT "
            + deletes
            + insert;
      }
      case INSERT -> throw new IllegalArgumentException("insert matches no rows");
    };
  }

  private String update() {
    String assignments =
        staged.columns().stream()
            .map(Field::name)
            .filter(name -> Field.indexOf(keys, name) < 0)
            .map(name -> column(TARGET, name) + " = " + column(STAGED, name))
            .collect(joining(", "));
    return assignments.isEmpty() ? "" : "WHEN MATCHED THEN UPDATE SET " + assignments + "\n";
  }

  private String match(TableDefinition table, KeyProfile profile) {
    List<String> conditions = new ArrayList<>();
    for (Field key : keys) {
      String target = column(TARGET, key.name());
      String source = column(STAGED, key.name());
      // BigQuery joins by plain equalities only, so NULL keys cannot be matched with an OR.
      conditions.add(
          profile.hasNull(key)
              ? "IFNULL(%1$s, %3$s) = IFNULL(%2$s, %3$s) AND (%1$s IS NULL) = (%2$s IS NULL)"
                  .formatted(target, source, anyValue(key.type()))
              : target + " = " + source);
    }
    Partitioning partitioning = table.partitioning();
    if (partitioning != null) {
      int key = Field.indexOf(keys, partitioning.column());
      // Outside the key, the partition column may have changed: the old row could be anywhere.
      if (key >= 0) {
        conditions.add(profile.span(keys.get(key), column(TARGET, partitioning.column())));
      } else if (table.requiresPartitionFilter()) {
        conditions.add(partitioning.filter(TARGET, table.partitionType(), null));
      }
    }
    return String.join(" AND ", conditions);
  }

  private String keyList() {
    return keys.stream().map(key -> column(STAGED, key.name())).collect(joining(", "));
  }

  private static String anyValue(SqlType type) {
    String text =
        switch (type.kind()) {
          case INT64, NUMERIC, BIGNUMERIC -> "0";
          case BOOL -> "false";
          case DATE, DATETIME, TIMESTAMP -> "1970-01-01";
          case TIME -> "00:00:00";
          case INTERVAL -> "0-0 0 0:0:0";
          case RANGE -> "[UNBOUNDED, UNBOUNDED)";
          default -> "";
        };
    return Literals.of(type, ValueText.parse(type, text));
  }
}

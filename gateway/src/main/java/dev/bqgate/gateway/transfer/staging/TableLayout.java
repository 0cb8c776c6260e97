package dev.bqgate.gateway.transfer.staging;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Arguments;
import dev.bqgate.gateway.transfer.incremental.Columns;
import dev.bqgate.gateway.transfer.staging.Partitioning.ByRange;
import dev.bqgate.gateway.transfer.staging.Partitioning.ByTime;
import dev.bqgate.gateway.transfer.staging.Partitioning.Unit;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The arguments that say how a table that a write creates is partitioned and clustered. */
public final class TableLayout {
  private static final Argument<String> PARTITION_BY =
      Argument.text("partition_by", "The column by which a new table is partitioned.");
  private static final Argument<Unit> PARTITION_TYPE =
      Argument.choice("partition_type", Unit.class, "The length of a time partition.")
          .byDefault("day");
  private static final Argument<List<Long>> PARTITION_RANGE =
      Argument.of(
          "partition_range",
          SqlType.STRING,
          TableLayout::range,
          "For an integer column, `start, end, interval`.");
  private static final Argument<List<String>> CLUSTER_BY =
      Argument.names("cluster_by", "Up to four columns by which a new table is clustered.");

  public static final List<Argument<?>> ALL =
      List.of(PARTITION_BY, PARTITION_TYPE, PARTITION_RANGE, CLUSTER_BY);

  private TableLayout() {}

  public static void check(Arguments arguments) throws SQLException {
    if (!arguments.isGiven(PARTITION_BY)
        && (arguments.isGiven(PARTITION_TYPE) || arguments.isGiven(PARTITION_RANGE))) {
      throw arguments.mistake("partition_type and partition_range need partition_by.");
    }
  }

  /** The table with the partitioning and the clustering that were given, and otherwise its own. */
  public static TableDefinition apply(Arguments arguments, TableDefinition table)
      throws SQLException {
    List<String> clustering = new ArrayList<>();
    for (String name : arguments.find(CLUSTER_BY).orElse(table.clustering())) {
      clustering.add(Columns.named(table.fields(), name, CLUSTER_BY.name()).name());
    }
    Partitioning partitioning =
        arguments.isGiven(PARTITION_BY)
            ? partitioning(
                arguments,
                Columns.named(table.fields(), arguments.get(PARTITION_BY), "partition_by"))
            : table.partitioning();
    return new TableDefinition(
        table.fields(), partitioning, table.requiresPartitionFilter(), clustering, table.kmsKey());
  }

  private static Partitioning partitioning(Arguments arguments, Field column) throws SQLException {
    TypeKind kind = column.type().kind();
    if (kind == TypeKind.INT64 && arguments.isGiven(PARTITION_RANGE)) {
      List<Long> range = arguments.get(PARTITION_RANGE);
      return new ByRange(column.name(), range.get(0), range.get(1), range.get(2));
    }
    if (List.of(TypeKind.DATE, TypeKind.DATETIME, TypeKind.TIMESTAMP).contains(kind)
        && !arguments.isGiven(PARTITION_RANGE)) {
      return new ByTime(column.name(), arguments.get(PARTITION_TYPE));
    }
    throw arguments.mistake(
        "partition_by takes a DATE, DATETIME or TIMESTAMP, or an INT64 with partition_range, but %s is %s.",
        column.name(), column.type());
  }

  private static List<Long> range(String text) {
    if (!text.matches("\\s*-?\\d{1,18}\\s*,\\s*-?\\d{1,18}\\s*,\\s*[1-9]\\d{0,17}\\s*")) {
      throw new IllegalArgumentException("must be 'start, end, interval', as in '0, 1000, 10'");
    }
    return Arrays.stream(text.split(",")).map(number -> Long.valueOf(number.strip())).toList();
  }
}

package dev.bqgate.gateway.transfer.staging;

import com.google.api.services.bigquery.model.Clustering;
import com.google.api.services.bigquery.model.EncryptionConfiguration;
import com.google.api.services.bigquery.model.RangePartitioning;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TimePartitioning;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.bigquery.job.Schemas;
import dev.bqgate.gateway.transfer.staging.Partitioning.ByRange;
import dev.bqgate.gateway.transfer.staging.Partitioning.ByTime;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a write needs to know of a table, or to create one. It may have no fields yet. */
public record TableDefinition(
    List<Field> fields,
    @Nullable Partitioning partitioning,
    boolean requiresPartitionFilter,
    List<String> clustering,
    @Nullable String kmsKey) {

  static TableDefinition blank(@Nullable String kmsKey) {
    return new TableDefinition(List.of(), null, false, List.of(), kmsKey);
  }

  static TableDefinition of(Table table) {
    TimePartitioning time = table.getTimePartitioning();
    RangePartitioning range = table.getRangePartitioning();
    Partitioning partitioning = null;
    if (time != null) {
      partitioning =
          new ByTime(
              Objects.requireNonNullElse(time.getField(), Partitioning.ARRIVAL),
              Partitioning.Unit.valueOf(Objects.requireNonNullElse(time.getType(), "DAY")));
    } else if (range != null) {
      RangePartitioning.Range steps = range.getRange();
      partitioning =
          new ByRange(range.getField(), steps.getStart(), steps.getEnd(), steps.getInterval());
    }
    return new TableDefinition(
        Schemas.toFields(table.getSchema()),
        partitioning,
        Boolean.TRUE.equals(table.getRequirePartitionFilter())
            || (time != null && Boolean.TRUE.equals(time.getRequirePartitionFilter())),
        table.getClustering() == null ? List.of() : table.getClustering().getFields(),
        table.getEncryptionConfiguration() == null
            ? null
            : table.getEncryptionConfiguration().getKmsKeyName());
  }

  public TableDefinition withFields(List<Field> others) {
    return new TableDefinition(others, partitioning, requiresPartitionFilter, clustering, kmsKey);
  }

  /** This table with those of the columns added that it lacks. */
  public TableDefinition widenedBy(List<Field> columns) {
    return withFields(
        Stream.concat(
                fields.stream(),
                columns.stream().filter(column -> Field.indexOf(fields, column.name()) < 0))
            .toList());
  }

  /** A table of these columns that is encrypted as this one is, and has nothing else of it. */
  public TableDefinition plain(List<Field> columns) {
    return new TableDefinition(columns, null, false, List.of(), kmsKey);
  }

  public boolean isLaidOutLike(TableDefinition other) {
    return Objects.equals(partitioning, other.partitioning) && clustering.equals(other.clustering);
  }

  /** The type of the column that the table is partitioned by. */
  public SqlType partitionType() {
    int index = Field.indexOf(fields, Objects.requireNonNull(partitioning).column());
    return index < 0 ? SqlType.TIMESTAMP : fields.get(index).type();
  }

  @Nullable EncryptionConfiguration encryption() {
    return kmsKey == null ? null : new EncryptionConfiguration().setKmsKeyName(kmsKey);
  }

  /** The resource that creates such a table, but for its name and its rule on filters. */
  Table toTable() {
    Table table = new Table().setEncryptionConfiguration(encryption());
    if (!fields.isEmpty()) {
      table.setSchema(Schemas.toSchema(fields));
    }
    if (partitioning instanceof ByTime time) {
      table.setTimePartitioning(
          new TimePartitioning()
              .setType(time.unit().name())
              .setField(time.column().equals(Partitioning.ARRIVAL) ? null : time.column()));
    } else if (partitioning instanceof ByRange range) {
      table.setRangePartitioning(
          new RangePartitioning()
              .setField(range.column())
              .setRange(
                  new RangePartitioning.Range()
                      .setStart(range.start())
                      .setEnd(range.end())
                      .setInterval(range.interval())));
    }
    return clustering.isEmpty()
        ? table
        : table.setClustering(new Clustering().setFields(clustering));
  }
}

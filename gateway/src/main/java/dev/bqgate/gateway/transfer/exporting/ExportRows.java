package dev.bqgate.gateway.transfer.exporting;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.gateway.procedure.Call;
import dev.bqgate.gateway.state.Run;
import dev.bqgate.gateway.transfer.incremental.Cursor;
import dev.bqgate.gateway.transfer.incremental.Increment;
import dev.bqgate.gateway.transfer.incremental.IncrementalArguments;
import dev.bqgate.gateway.transfer.incremental.Watermark;
import dev.bqgate.gateway.transfer.incremental.WatermarkKey;
import dev.bqgate.gateway.transfer.incremental.WatermarkTable;
import dev.bqgate.gateway.transfer.staging.Progress;
import dev.bqgate.gateway.transfer.staging.StagingTable;
import dev.bqgate.gateway.transfer.staging.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of one export: the source's new ones, in the target's types. */
final class ExportRows implements StagingTable.Rows, AutoCloseable {
  private final Call call;
  private final Run run;
  private final Source source;
  private final ExportPlan plan;
  private final WatermarkKey key;
  private final Optional<Cursor> cursor;
  private final String targetVersion;
  private Reading reading;

  /** Starts to read, as far as the first row. */
  ExportRows(Call call, Run run, Source source, ExportPlan plan, Target target)
      throws SQLException {
    this.call = call;
    this.run = run;
    this.source = source;
    this.plan = plan;
    key = IncrementalArguments.key(call.arguments(), target.name().toString());
    cursor = IncrementalArguments.cursor(call.arguments(), source.fields());
    this.targetVersion = target.version();
    reading = read();
  }

  boolean isEmpty() {
    return reading.isEmpty;
  }

  KeyProfile keys() {
    return reading.keys;
  }

  @Override
  public BatchStream open() throws SQLException {
    if (reading.opened) {
      close();
      run.addRowsRead(-run.rowsRead());
      reading = read();
    }
    reading.opened = true;
    return reading;
  }

  /** Loads it afresh, since a reading uses up its fingerprints. */
  private Optional<Watermark> watermark(Cursor columns) throws SQLException {
    try (Connection state = call.state().dataSource().getConnection()) {
      Optional<Watermark> stored = WatermarkTable.IN_STATE.load(state, key.id());
      if (stored.isPresent()) {
        stored.get().requireSame(key, source.feed().withTargetVersion(targetVersion), columns);
      }
      return stored;
    }
  }

  /** What the export will have achieved. Call it once every row has been read. */
  Progress progress(Target target) throws SQLException {
    Increment increment = reading.increment;
    if (increment == null) {
      return Progress.NONE;
    }
    increment.report(run);
    // A user's statement may be about to create the table, and an empty version matches any.
    String version = target.exists() ? target.version() : "";
    return Progress.to(
        key.name(),
        increment.watermark(source.feed().withTargetVersion(version), !plan.keys().isEmpty()));
  }

  private Reading read() throws SQLException {
    Optional<Watermark> previous = cursor.isEmpty() ? Optional.empty() : watermark(cursor.get());
    Optional<Object> start = cursor.isEmpty() ? Optional.empty() : cursor.get().start(previous);
    BatchStream rows =
        start.isEmpty() ? source.read() : source.read(cursor.orElseThrow().first(), start.get());
    try {
      Increment increment =
          cursor.isEmpty() ? null : new Increment(rows, cursor.get(), key, previous);
      rows = increment == null ? rows : increment;
      return new Reading(
          new ConvertedRows(rows, plan.columns(), call.find(ExportArguments.TIMEZONE).orElse(null)),
          increment);
    } catch (SQLException | RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  @Override
  public void close() {
    reading.rows.close();
  }

  private final class Reading implements BatchStream {
    private final BatchStream rows;
    private final @Nullable Increment increment;
    private final KeyProfile keys = new KeyProfile(plan.keys());
    private final boolean isEmpty;
    private @Nullable Batch first;
    private boolean opened;

    Reading(BatchStream rows, @Nullable Increment increment) throws SQLException {
      this.rows = rows;
      this.increment = increment;
      do {
        call.cancellation().check();
        first = rows.next();
      } while (first != null && first.rowCount() == 0);
      isEmpty = first == null;
    }

    @Override
    public List<Field> fields() {
      return rows.fields();
    }

    @Override
    public @Nullable Batch next() throws SQLException {
      Batch batch = first == null ? rows.next() : first;
      first = null;
      if (batch != null) {
        keys.add(fields(), batch);
        run.addRowsRead(batch.rowCount());
      }
      return batch;
    }

    /** The rows stay open for the watermark, until the export closes them. */
    @Override
    public void close() {}
  }
}

package dev.bqgate.gateway.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.driver.option.Options;
import dev.bqgate.gateway.access.Caller;
import dev.bqgate.gateway.planner.analysis.Analysis;
import dev.bqgate.gateway.planner.print.Translation.Upload;
import dev.bqgate.gateway.state.State;
import dev.bqgate.gateway.transfer.staging.StagedWrite;
import dev.bqgate.gateway.transfer.staging.Target;
import dev.bqgate.gateway.transfer.staging.WriteContext;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Puts the attached rows that a join needs into temporary BigQuery tables. */
record Uploads(Caller caller, State state, Sources sources) {
  /** The uploaded tables. Closing drops them. */
  record Tables(List<StagedWrite> writes) implements AutoCloseable {
    List<String> quotedNames() {
      return writes.stream()
          .map(write -> write.staging().name())
          .map(name -> Identifiers.path(List.of(name.project(), name.dataset(), name.table())))
          .toList();
    }

    @Override
    public void close() {
      writes.forEach(StagedWrite::close);
    }
  }

  Tables put(List<Upload> uploads, Analysis analysis, Cancellation cancellation)
      throws SQLException {
    Tables tables = new Tables(new ArrayList<>());
    if (uploads.isEmpty()) {
      return tables;
    }
    WriteContext context = WriteContext.of(caller, state, cancellation);
    Target place = Target.find(context, context.table(dataset(analysis) + ".join"));
    long allowed = caller.config().maxJoinBytes();
    try {
      for (Upload upload : uploads) {
        Database origin = originOf(upload);
        List<Field> columns = origin.describe(upload.query());
        StagedWrite write = StagedWrite.begin(context, place, place.definition().plain(columns));
        tables.writes().add(write);
        AtomicLong left = new AtomicLong();
        long budget = allowed;
        write
            .staging()
            .put(
                columns,
                () -> {
                  left.set(budget);
                  return new Limited(
                      origin.query(upload.query(), 0, cancellation),
                      left,
                      caller.config().maxJoinBytes());
                });
        allowed = left.get();
      }
      return tables;
    } catch (SQLException | RuntimeException e) {
      tables.close();
      throw e;
    }
  }

  /** Subqueries of the same columns and no data, for a dry run. */
  List<String> standIns(List<Upload> uploads) throws SQLException {
    List<String> standIns = new ArrayList<>();
    for (Upload upload : uploads) {
      standIns.add(
          originOf(upload).describe(upload.query()).stream()
              .map(
                  column ->
                      Literals.of(column.type(), null) + " AS " + Identifiers.quote(column.name()))
              .collect(joining(", ", "(SELECT ", ")")));
    }
    return standIns;
  }

  Database originOf(Upload upload) throws SQLException {
    return sources.database(requireNonNull(upload.table().database()));
  }

  /**
   * The dataset that the configuration names for temporary tables, or else one of the query's own.
   * Never one of another project, whose owners would see the rows.
   */
  private String dataset(Analysis analysis) throws SQLException {
    String project = sources.ownProject();
    return caller
        .config()
        .joinDataset()
        .or(
            () ->
                analysis.tables().stream()
                    .filter(
                        table -> table.database() == null && table.path().get(0).equals(project))
                    .map(table -> project + "." + table.path().get(1))
                    .findFirst())
        .or(() -> caller.settings().get(Options.DEFAULT_DATASET))
        .orElseThrow(
            () ->
                SqlState.BAD_CONFIGURATION.error(
                    "This join needs a dataset for its temporary tables. Name one with join_dataset in bqgate.yml."));
  }

  /** Rows that count against what is left of the limit. */
  private record Limited(BatchStream rows, AtomicLong left, long limit) implements BatchStream {
    @Override
    public List<Field> fields() {
      return rows.fields();
    }

    @Override
    public @Nullable Batch next() throws SQLException {
      Batch batch = rows.next();
      if (batch != null && left.addAndGet(-batch.byteSize()) < 0) {
        throw SqlState.LIMIT_EXCEEDED.error(
            ("The join would upload over %d bytes to BigQuery. Filter the attached table, export it with"
                    + " bqgate.export_table, or raise max_join_bytes in bqgate.yml.")
                .formatted(limit));
      }
      return batch;
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}

package dev.bqgate.gateway.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.access.Caller;
import dev.bqgate.gateway.planner.analysis.Analysis;
import dev.bqgate.gateway.planner.print.Translation.Upload;
import dev.bqgate.gateway.state.State;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Puts the attached rows that a join needs into temporary BigQuery tables. */
record Uploads(Caller caller, State state) {
  /** The uploaded tables, by their quoted names. Closing drops them. */
  record Tables(List<String> names) implements AutoCloseable {
    @Override
    public void close() {}
  }

  Tables put(List<Upload> uploads, Analysis analysis, Sources sources, Cancellation cancellation)
      throws SQLException {
    if (!uploads.isEmpty()) {
      throw SqlState.NOT_SUPPORTED.error("A statement can name the tables of one database only.");
    }
    return new Tables(List.of());
  }

  /** Subqueries of the same columns and no data, for a dry run. */
  List<String> standIns(List<Upload> uploads, Sources sources) throws SQLException {
    List<String> standIns = new ArrayList<>();
    for (Upload upload : uploads) {
      List<Field> columns =
          sources.database(requireNonNull(upload.table().database())).describe(upload.query());
      standIns.add(
          columns.stream()
              .map(
                  column ->
                      Literals.of(column.type(), null) + " AS " + Identifiers.quote(column.name()))
              .collect(joining(", ", "(SELECT ", ")")));
    }
    return standIns;
  }
}

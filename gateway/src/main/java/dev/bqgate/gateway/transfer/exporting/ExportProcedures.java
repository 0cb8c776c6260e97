package dev.bqgate.gateway.transfer.exporting;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.gateway.access.Role;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Call;
import dev.bqgate.gateway.procedure.Procedure;
import dev.bqgate.gateway.state.Run;
import dev.bqgate.gateway.transfer.importing.table.TargetName;
import dev.bqgate.gateway.transfer.incremental.IncrementalArguments;
import dev.bqgate.gateway.transfer.staging.RowChanges;
import dev.bqgate.gateway.transfer.staging.TableLayout;
import dev.bqgate.gateway.transfer.staging.WriteArguments;
import java.sql.SQLException;
import java.util.List;

/** Declares {@code export_table} and {@code export_query}. */
public final class ExportProcedures {
  private static final Argument<TargetName> SOURCE =
      Argument.of(
              "source",
              SqlType.STRING,
              TargetName::parse,
              "The table or view, as `database.table` or `database.schema.table`.")
          .required();
  private static final Argument<List<String>> COLUMNS =
      Argument.names("columns", "The columns to export; by default all.");
  private static final Argument<String> WHERE =
      Argument.text("where", "A condition, in the source database's SQL.");
  private static final Argument<String> CONNECTION =
      Argument.text("connection", "The attached database.").required();
  private static final Argument<String> QUERY =
      Argument.text("query", "A query in that database's SQL.").required();

  private ExportProcedures() {}

  public static List<Procedure> all() {
    return List.of(
        shared(
                Procedure.named(
                        "export_table",
                        Role.WRITER,
                        "Writes a table of an attached database to BigQuery.")
                    .taking(SOURCE))
            .taking(COLUMNS, WHERE)
            .example(
                "source => 'local.orders', target => 'sales.orders', write_mode => 'update_then_insert', key_columns => 'id'")
            .running(ExportProcedures::exportTable),
        shared(
                Procedure.named(
                        "export_query",
                        Role.WRITER,
                        "Writes the result of a query on an attached database to BigQuery.")
                    .taking(CONNECTION, QUERY))
            .example(
                "connection => 'crm', query => 'SELECT id, name FROM accounts', target => 'sales.accounts'")
            .running(ExportProcedures::exportQuery));
  }

  private static Procedure.Builder shared(Procedure.Builder procedure) {
    return procedure
        .taking(ExportArguments.ALL)
        .taking(IncrementalArguments.ALL)
        .taking(TableLayout.ALL)
        .taking(WriteArguments.ALL)
        .checking(ExportArguments::check)
        .returning(
            Field.of("rows_inserted", SqlType.INT64),
            Field.of("rows_updated", SqlType.INT64),
            Field.of("rows_deleted", SqlType.INT64));
  }

  private static List<Long> exportTable(Call call, Run run) throws SQLException {
    TargetName table = call.get(SOURCE);
    try (Source source =
        new Source(call.caller().database(table.database()), call.cancellation())) {
      source.selectTable(table, call.find(COLUMNS).orElse(List.of()), call.find(WHERE));
      return counts(Export.run(call, run, source));
    }
  }

  private static List<Long> exportQuery(Call call, Run run) throws SQLException {
    try (Source source =
        new Source(call.caller().database(call.get(CONNECTION)), call.cancellation())) {
      source.selectQuery(call.get(QUERY));
      return counts(Export.run(call, run, source));
    }
  }

  private static List<Long> counts(RowChanges changes) {
    return List.of(changes.inserted(), changes.updated(), changes.deleted());
  }
}

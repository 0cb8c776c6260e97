package dev.bqgate.gateway.transfer.importing;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.gateway.access.Role;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Arguments;
import dev.bqgate.gateway.procedure.Call;
import dev.bqgate.gateway.procedure.Procedure;
import dev.bqgate.gateway.transfer.importing.source.Source;
import dev.bqgate.gateway.transfer.importing.source.SourceArguments;
import dev.bqgate.gateway.transfer.incremental.IncrementalArguments;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** The declarations of the procedures that import. */
public final class ImportProcedures {
  static final Argument<Boolean> ALLOW_RECREATED_SOURCE =
      Argument.flag(
              "allow_recreated_source",
              "Keeps the watermark when the source is created anew, as a rebuilt table is.")
          .byDefault("false");

  private static final Argument<Long> MAX_ROWS =
      Argument.integer("max_rows", 1, 10_000, "How many rows to show.").byDefault("20");

  public static final List<Procedure> ALL =
      List.of(
          importing(
                  "import_table",
                  "Copies a BigQuery table or view into an attached database.",
                  SourceArguments.SOURCE)
              .example(
                  "source => 'sales.orders', target => 'local.orders', incremental_columns => 'updated_at, id'")
              .running(Importer::run),
          importing(
                  "import_query",
                  "Copies a query's result into an attached database.",
                  SourceArguments.QUERY)
              .taking(SourceArguments.USE_LEGACY_SQL)
              .example(
                  "query => 'SELECT * FROM sales.accounts', target => 'crm.public.accounts', mode => 'replace'")
              .running(Importer::run),
          Procedure.named(
                  "preview",
                  Role.READER,
                  "Shows the first rows that an import would bring. A table without `where` is read free of charge.")
              .taking(SourceArguments.SOURCE, MAX_ROWS, SourceArguments.QUERY)
              .taking(SourceArguments.SELECTION)
              .taking(SourceArguments.USE_LEGACY_SQL, TargetArguments.ADD_TIME)
              .checking(ImportProcedures::checkPreview)
              .example("source => 'sales.orders', max_rows => 20")
              .streaming(ImportProcedures::preview),
          ResetWatermark.PROCEDURE);

  private ImportProcedures() {}

  private static Procedure.Builder importing(String name, String summary, Argument<String> source) {
    return Procedure.named(name, Role.WRITER, summary)
        .taking(
            source.required(),
            TargetArguments.TARGET,
            TargetArguments.MODE,
            TargetArguments.KEY_COLUMNS)
        .taking(IncrementalArguments.ALL)
        .taking(Incremental.ARGUMENT, ALLOW_RECREATED_SOURCE)
        .taking(SourceArguments.SELECTION)
        .taking(TargetArguments.TIME_COLUMN, TargetArguments.ADD_TIME, TargetArguments.TIMEZONE)
        .taking(SourceArguments.ROUTE)
        .checking(ImportProcedures::checkImport)
        .returning(Field.of("watermark", SqlType.STRING));
  }

  private static void checkImport(Arguments arguments) throws SQLException {
    Incremental.check(arguments);
    TargetArguments.check(arguments, Incremental.of(arguments) != Incremental.OFF);
    SourceArguments.checkRoute(arguments);
  }

  private static void checkPreview(Arguments arguments) throws SQLException {
    if (arguments.isGiven(SourceArguments.SOURCE) == arguments.isGiven(SourceArguments.QUERY)) {
      throw arguments.mistake("give either source or query.");
    }
  }

  private static BatchStream preview(Call call) throws SQLException {
    Instant now = Instant.now();
    List<String> columns = call.find(SourceArguments.COLUMNS).orElse(List.of());
    BatchStream rows = Source.of(call, now, bytes -> {}).preview(columns, call.get(MAX_ROWS));
    try {
      return new TargetRows(rows, columns, TargetArguments.addedTime(call.arguments()), now);
    } catch (SQLException e) {
      rows.close();
      throw e;
    }
  }
}

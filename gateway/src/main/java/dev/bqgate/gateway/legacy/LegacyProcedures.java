package dev.bqgate.gateway.legacy;

import dev.bqgate.dialect.legacy.LegacyTranslator;
import dev.bqgate.dialect.legacy.Translation;
import dev.bqgate.dialect.legacy.ViewReplacements;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.bigquery.BigQueryClient;
import dev.bqgate.driver.bigquery.legacy.RestSchemas;
import dev.bqgate.gateway.access.Role;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Call;
import dev.bqgate.gateway.procedure.Procedure;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code CALL bqgate.translate_legacy(…)} and its counterpart for views. */
public final class LegacyProcedures {
  private static final Argument<String> QUERY =
      Argument.text("query", "A query in legacy SQL.").required();
  private static final Argument<Boolean> INFER_SCHEMA =
      Argument.flag(
              "infer_schema",
              "Reads no schemas: infers them from the query, and states the assumptions in comments.")
          .byDefault("false");
  private static final Argument<Boolean> FLATTEN_RESULTS =
      Argument.flag(
              "flatten_results",
              "FALSE keeps records and arrays in the result, as the job setting did.")
          .byDefault("true");
  private static final Argument<String> DATASET =
      Argument.text("dataset", "The dataset, or project.dataset.").required();

  private static final Field GOOGLE_SQL = Field.of("google_sql", SqlType.STRING);
  private static final Field NOTES =
      new Field("notes", SqlType.STRING, false, "Where the two may differ, a note on each line.");

  private LegacyProcedures() {}

  public static List<Procedure> all() {
    return List.of(
        Procedure.named(
                "translate_legacy",
                Role.READER,
                "Translates a legacy SQL query to GoogleSQL, without running it.")
            .taking(QUERY, INFER_SCHEMA, FLATTEN_RESULTS)
            .returning(GOOGLE_SQL, NOTES)
            .example("query => 'SELECT id FROM [sales.orders], [sales.old_orders]'")
            .givingRow(LegacyProcedures::query),
        Procedure.named(
                "translate_legacy_views",
                Role.READER,
                "Gives the DDL that replaces a dataset's legacy views, in dependency order, without running it.")
            .taking(DATASET)
            .returning(
                Field.of("view", SqlType.STRING),
                GOOGLE_SQL,
                NOTES,
                Field.of("refusal", SqlType.STRING))
            .example("dataset => 'sales'")
            .givingRows(LegacyProcedures::views));
  }

  private static List<@Nullable String> query(Call call) throws SQLException {
    Translation translation =
        schemas(call)
            .run(
                schemas ->
                    (call.get(INFER_SCHEMA)
                            ? LegacyTranslator.inferringSchemas()
                            : LegacyTranslator.using(schemas))
                        .flatteningResults(call.get(FLATTEN_RESULTS))
                        .translate(call.get(QUERY)));
    return Arrays.asList(translation.sql(), notes(translation));
  }

  private static List<List<@Nullable String>> views(Call call) throws SQLException {
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (ViewReplacements.Replacement view :
        schemas(call).run(schemas -> ViewReplacements.of(schemas, call.get(DATASET)))) {
      Translation ddl = view.ddl();
      rows.add(
          Arrays.asList(
              view.view().toString(),
              ddl == null ? null : ddl.sql(),
              ddl == null ? null : notes(ddl),
              view.refusal()));
    }
    return rows;
  }

  private static RestSchemas schemas(Call call) throws SQLException {
    BigQueryClient client = call.caller().bigQuery();
    return new RestSchemas(
        client.rest(),
        client.namespace().project(),
        client.namespace().dataset(),
        call.cancellation());
  }

  private static @Nullable String notes(Translation translation) {
    return translation.notes().isEmpty() ? null : String.join("\n", translation.noteTexts());
  }
}

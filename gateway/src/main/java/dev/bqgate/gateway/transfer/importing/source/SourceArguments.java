package dev.bqgate.gateway.transfer.importing.source;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Arguments;
import java.sql.SQLException;
import java.util.List;

/** The arguments that say what an import or a preview reads, and by which route. */
public final class SourceArguments {
  public static final Argument<String> SOURCE =
      Argument.text(
          "source",
          "A table, view, materialized view or external table: `[project.]dataset.table`.");
  public static final Argument<String> QUERY = Argument.text("query", "One SELECT statement.");
  public static final Argument<List<String>> COLUMNS =
      Argument.names("columns", "The columns to read, in the order wanted. By default, all.");
  public static final Argument<String> WHERE =
      Argument.text("where", "A GoogleSQL condition on the rows to read.");
  public static final Argument<List<Parameter>> PARAMETERS =
      Argument.of(
          "parameters",
          SqlType.STRING,
          QueryParameters::parse,
          "Values for the query or `where`: a JSON object for `@name`, or a JSON array for `?`."
              + " Give a type as `{\"type\": \"DATE\", \"value\": \"2026-07-01\"}`. `@run_time` and"
              + " `@run_date` are always there.");
  public static final Argument<Boolean> USE_LEGACY_SQL =
      Argument.flag("use_legacy_sql", "Whether the query is in legacy SQL.").byDefault("false");
  public static final Argument<Boolean> USE_QUERY_CACHE =
      Argument.flag("use_query_cache", "FALSE keeps BigQuery from answering out of its cache.");
  public static final Argument<String> PROJECT_ID =
      Argument.text("project_id", "The project of names that have none.");
  public static final Argument<String> LOCATION =
      Argument.text("location", "Where queries run. BigQuery usually tells it from the datasets.");

  public static final Argument<Boolean> EXPORT_TO_GCS =
      Argument.flag(
              "export_to_gcs",
              "Reads through files in Cloud Storage, for an account without Storage Read.")
          .byDefault("false");
  public static final Argument<String> TEMP_DATASET =
      Argument.text(
          "temp_dataset",
          "A dataset in the source's location for a query's result, with `export_to_gcs` or when"
              + " the result is too large for BigQuery to return.");
  public static final Argument<String> TEMP_TABLE =
      Argument.text("temp_table", "The start of that table's name. The run's id follows it.")
          .byDefault("bqgate_import");
  public static final Argument<String> GCS_BUCKET =
      Argument.of(
          "gcs_bucket", SqlType.STRING, SourceArguments::bucket, "The bucket for `export_to_gcs`.");
  public static final Argument<String> GCS_PATH_PREFIX =
      Argument.of(
              "gcs_path_prefix",
              SqlType.STRING,
              SourceArguments::pathPrefix,
              "The start of the files' names. The run's id follows it.")
          .byDefault("bqgate/import-");

  /** What a table, a query and a preview of either all take. */
  public static final List<Argument<?>> SELECTION =
      List.of(COLUMNS, WHERE, PARAMETERS, PROJECT_ID, LOCATION, USE_QUERY_CACHE);

  public static final List<Argument<?>> ROUTE =
      List.of(EXPORT_TO_GCS, TEMP_DATASET, TEMP_TABLE, GCS_BUCKET, GCS_PATH_PREFIX);

  private SourceArguments() {}

  public static void checkRoute(Arguments arguments) throws SQLException {
    if (arguments.get(EXPORT_TO_GCS) && !arguments.isGiven(GCS_BUCKET)) {
      throw arguments.mistake("export_to_gcs needs gcs_bucket.");
    }
    if (arguments.isGiven(GCS_BUCKET) && !arguments.isGiven(EXPORT_TO_GCS)) {
      throw arguments.mistake("gcs_bucket is only for export_to_gcs => true.");
    }
  }

  private static String bucket(String text) {
    String name = text.replaceFirst("^gs://", "").replaceFirst("/$", "");
    if (!name.matches("[a-z0-9._-]{3,222}")) {
      throw new IllegalArgumentException("must be a bucket's name, without a path");
    }
    return name;
  }

  private static String pathPrefix(String text) {
    if (text.contains("*") || text.contains("//")) {
      throw new IllegalArgumentException("must not contain * or //");
    }
    return text.replaceFirst("^/", "");
  }
}

package dev.bqgate.gateway.transfer.exporting;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.gateway.cloudstorage.ObjectName;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Arguments;
import dev.bqgate.gateway.transfer.incremental.IncrementalArguments;
import dev.bqgate.gateway.transfer.staging.NewColumns;
import dev.bqgate.gateway.transfer.staging.TableLayout;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;

/** The arguments that both export procedures take. */
final class ExportArguments {
  enum Method {
    LOAD,
    STREAM
  }

  static final Argument<String> TARGET =
      Argument.text("target", "The BigQuery table, as `dataset.table` or `project.dataset.table`.")
          .required();
  static final Argument<WriteMode> WRITE_MODE =
      Argument.choice("write_mode", WriteMode.class, "What each row does to the target.")
          .byDefault("insert");
  static final Argument<List<String>> KEY_COLUMNS =
      Argument.names(
          "key_columns",
          "The columns by which rows are matched; by default the source table's primary key.");
  static final Argument<TableAction> TABLE_ACTION =
      Argument.choice(
              "table_action",
              TableAction.class,
              "Whether the target's rows stay, are replaced, or go together with its schema.")
          .byDefault("append");
  static final Argument<List<SortKey>> ORDER_BY =
      Argument.of(
          "order_by",
          SqlType.STRING,
          SortKey::parse,
          "Of source rows that share a key, the first in this order wins, as in `updated_at DESC`.");
  static final Argument<UserSql> USER_SQL =
      Argument.of(
          "user_sql",
          SqlType.STRING,
          UserSql::parse,
          "A statement to run in place of a write mode. It reads the rows from `TEMP_EXTERNAL_TABLE`.");
  static final Argument<NewColumns> NEW_COLUMNS =
      Argument.choice(
              "new_columns", NewColumns.class, "What to do about a column that the target lacks.")
          .byDefault("add");
  static final Argument<Method> METHOD =
      Argument.choice(
              "method",
              Method.class,
              "Whether rows travel in a load job or by the Storage Write API.")
          .byDefault("load");
  static final Argument<ObjectName> GCS_BUCKET =
      Argument.of(
          "gcs_bucket",
          SqlType.STRING,
          bucket -> ObjectName.prefix(bucket, ""),
          "A bucket to stage the load job's file in.");
  static final Argument<String> FILE_NAME_PREFIX =
      Argument.text("file_name_prefix", "How the name of that file starts.")
          .byDefault("bqgate-staging-");
  static final Argument<ZoneId> TIMEZONE =
      Argument.zone(
          "timezone",
          "The zone in which DATETIME and TIMESTAMP are converted, where source and target differ.");

  static final List<Argument<?>> ALL =
      List.of(
          TARGET,
          WRITE_MODE,
          KEY_COLUMNS,
          TABLE_ACTION,
          ORDER_BY,
          USER_SQL,
          NEW_COLUMNS,
          METHOD,
          GCS_BUCKET,
          FILE_NAME_PREFIX,
          TIMEZONE);

  private ExportArguments() {}

  static void check(Arguments arguments) throws SQLException {
    IncrementalArguments.check(arguments);
    TableLayout.check(arguments);
    WriteMode mode = arguments.get(WRITE_MODE);
    boolean keepsRows = arguments.get(TABLE_ACTION) == TableAction.APPEND;
    if (arguments.get(TARGET).contains("$")) {
      throw arguments.mistake("an export writes to a whole table, not to a $partition.");
    } else if (arguments.isGiven(USER_SQL) && (mode != WriteMode.INSERT || !keepsRows)) {
      throw arguments.mistake("user_sql takes the place of write_mode and table_action.");
    } else if (mode == WriteMode.INSERT
        && (arguments.isGiven(KEY_COLUMNS) || arguments.isGiven(ORDER_BY))) {
      throw arguments.mistake(
          "key_columns and order_by need a write_mode that matches rows, such as update_then_insert.");
    } else if (!keepsRows && !mode.inserts()) {
      throw arguments.mistake(
          "update and delete add no rows, so with this table_action the table would end up empty.");
    } else if (!keepsRows && arguments.isGiven(IncrementalArguments.COLUMNS)) {
      throw arguments.mistake(
          "with incremental_columns, this table_action would leave only the last run's rows. Use append.");
    } else if (arguments.isGiven(FILE_NAME_PREFIX) && !arguments.isGiven(GCS_BUCKET)) {
      throw arguments.mistake("file_name_prefix needs gcs_bucket.");
    } else if (arguments.get(FILE_NAME_PREFIX).contains("*")) {
      throw arguments.mistake("file_name_prefix cannot hold a wildcard.");
    } else if (arguments.isGiven(GCS_BUCKET) && arguments.get(METHOD) == Method.STREAM) {
      throw arguments.mistake(
          "streamed rows pass through no bucket. Give gcs_bucket or method => 'stream'.");
    }
  }
}

package dev.bqgate.gateway.transfer.importing;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Arguments;
import dev.bqgate.gateway.transfer.importing.table.Mode;
import dev.bqgate.gateway.transfer.importing.table.TargetName;
import dev.bqgate.gateway.transfer.importing.table.WritePlan;
import dev.bqgate.gateway.transfer.incremental.Columns;
import dev.bqgate.gateway.transfer.incremental.IncrementalArguments;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The arguments that say where and how an import writes. */
final class TargetArguments {
  static final Argument<TargetName> TARGET =
      Argument.of(
              "target",
              SqlType.STRING,
              TargetName::parse,
              "`database.table` or `database.schema.table` in an attached database. A missing"
                  + " schema or table is created.")
          .required();
  static final Argument<Mode> MODE =
      Argument.choice("mode", Mode.class, "What happens to the target's rows.").byDefault("append");
  static final Argument<List<String>> KEY_COLUMNS =
      Argument.names(
          "key_columns",
          "What identifies a row, for `upsert`. An incremental `append` then skips a row that has changed but kept its key and cursor.");
  static final Argument<String> TIME_COLUMN =
      Argument.text(
          "time_column",
          "The column to index in a new table. By default it is the first TIMESTAMP column.");
  static final Argument<String> ADD_TIME =
      Argument.text(
          "add_time",
          "Adds a TIMESTAMP column of this name with the time of the run. TRUE names it `time`.");
  static final Argument<ZoneId> TIMEZONE =
      Argument.zone(
              "timezone",
              "The zone of a TIMESTAMP in a target column that has none, and of a DATETIME in one"
                  + " that has.")
          .byDefault("UTC");

  private static final Set<TypeKind> TIME_KINDS =
      Set.of(TypeKind.TIMESTAMP, TypeKind.DATETIME, TypeKind.DATE, TypeKind.INT64);

  private TargetArguments() {}

  static void check(Arguments arguments, boolean incremental) throws SQLException {
    Mode mode = arguments.get(MODE);
    if (mode == Mode.UPSERT && !arguments.isGiven(KEY_COLUMNS)) {
      throw arguments.mistake("mode => 'upsert' needs key_columns.");
    }
    if (mode != Mode.UPSERT
        && arguments.isGiven(KEY_COLUMNS)
        && !arguments.isGiven(IncrementalArguments.COLUMNS)) {
      throw arguments.mistake(
          "key_columns is only for mode => 'upsert', or with incremental_columns.");
    }
    if (mode.replaces() && incremental) {
      throw arguments.mistake(
          "an incremental import reads only the new rows, so mode => '%s' would leave only the last"
              + " run's rows in the target. Use 'append' or 'upsert', or import the whole source.",
          mode.name().toLowerCase(Locale.ROOT));
    }
  }

  /** The name of the column that takes the time of the run, if one is wanted. */
  static Optional<String> addedTime(Arguments arguments) {
    return arguments
        .find(ADD_TIME)
        .filter(name -> !name.equalsIgnoreCase("false"))
        .map(name -> name.equalsIgnoreCase("true") ? "time" : name);
  }

  /** The plan for rows with these fields, with every name as the fields spell it. */
  static WritePlan plan(Arguments arguments, List<Field> fields, boolean keepsNewer)
      throws SQLException {
    Mode mode = arguments.get(MODE);
    List<String> keys = new ArrayList<>();
    List<String> versions = new ArrayList<>();
    if (mode == Mode.UPSERT) {
      for (String name : arguments.get(KEY_COLUMNS)) {
        Field key = Columns.named(fields, name, KEY_COLUMNS.name());
        if (!key.type().kind().isOrderable()) {
          throw arguments.mistake(
              "the %s column %s cannot be a key.", key.type().kind(), key.name());
        }
        keys.add(key.name());
      }
      for (String name : arguments.find(IncrementalArguments.COLUMNS).orElse(List.of())) {
        versions.add(Columns.named(fields, name, "For an upsert, incremental_columns").name());
      }
    }
    return new WritePlan(
        mode, keys, versions, keepsNewer, timeColumn(arguments, fields), arguments.get(TIMEZONE));
  }

  private static Optional<String> timeColumn(Arguments arguments, List<Field> fields)
      throws SQLException {
    if (!arguments.isGiven(TIME_COLUMN)) {
      return fields.stream()
          .filter(field -> field.type().kind() == TypeKind.TIMESTAMP)
          .map(Field::name)
          .findFirst();
    }
    String name = arguments.get(TIME_COLUMN);
    Field column = Columns.named(fields, name, "time_column");
    if (!TIME_KINDS.contains(column.type().kind())) {
      throw arguments.mistake(
          "time_column must be a TIMESTAMP, DATETIME, DATE or INT64, but %s is %s.",
          column.name(), column.type());
    }
    return Optional.of(column.name());
  }
}

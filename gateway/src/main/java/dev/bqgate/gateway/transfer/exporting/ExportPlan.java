package dev.bqgate.gateway.transfer.exporting;

import static dev.bqgate.gateway.transfer.exporting.ExportArguments.KEY_COLUMNS;
import static dev.bqgate.gateway.transfer.exporting.ExportArguments.METHOD;
import static dev.bqgate.gateway.transfer.exporting.ExportArguments.NEW_COLUMNS;
import static dev.bqgate.gateway.transfer.exporting.ExportArguments.ORDER_BY;
import static dev.bqgate.gateway.transfer.exporting.ExportArguments.TABLE_ACTION;
import static dev.bqgate.gateway.transfer.exporting.ExportArguments.USER_SQL;
import static dev.bqgate.gateway.transfer.exporting.ExportArguments.WRITE_MODE;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.procedure.Arguments;
import dev.bqgate.gateway.transfer.incremental.Columns;
import dev.bqgate.gateway.transfer.staging.NewColumns;
import dev.bqgate.gateway.transfer.staging.Partitioning;
import dev.bqgate.gateway.transfer.staging.TableDefinition;
import dev.bqgate.gateway.transfer.staging.TableLayout;
import dev.bqgate.gateway.transfer.staging.Target;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * What an export will write, settled before it reads a row.
 *
 * @param columns the source's columns that are staged, as the target types them
 * @param keys none for a mode that matches no rows
 * @param table the target as the export leaves it
 */
record ExportPlan(
    List<Field> columns,
    List<Field> keys,
    List<SortKey> order,
    TableDefinition table,
    TableDefinition staging) {

  static ExportPlan of(Arguments arguments, Source source, Target target) throws SQLException {
    TableDefinition present = target.definition();
    if (arguments.isGiven(USER_SQL)) {
      return new ExportPlan(
          source.fields(), List.of(), List.of(), present, present.plain(source.fields()));
    }
    WriteMode mode = arguments.get(WRITE_MODE);
    TableAction action = arguments.get(TABLE_ACTION);
    List<String> keyNames = keyNames(arguments, source);
    List<SortKey> order = arguments.find(ORDER_BY).orElse(List.of());
    List<Field> columns = source.fields();
    TableDefinition table;
    if (!target.exists() || action == TableAction.RECREATE) {
      requireRecreatable(target);
      table = TableLayout.apply(arguments, present.withFields(columns));
      requireSameLayout(target, table);
    } else if (mode == WriteMode.DELETE) {
      List<String> needed = new ArrayList<>(keyNames);
      order.forEach(key -> needed.add(key.column()));
      columns =
          columns.stream()
              .filter(field -> needed.stream().anyMatch(field.name()::equalsIgnoreCase))
              .toList();
      columns = target.columnsFor(columns, NewColumns.FAIL);
      table = present;
    } else {
      columns = target.columnsFor(columns, arguments.get(NEW_COLUMNS));
      table = present.widenedBy(columns);
    }
    for (SortKey key : order) {
      var unused = Columns.named(columns, key.column(), ORDER_BY.name());
    }
    List<Field> keys = keys(arguments, keyNames, columns);
    boolean copied =
        mode == WriteMode.INSERT
            && action == TableAction.APPEND
            && arguments.get(METHOD) == ExportArguments.Method.LOAD;
    return new ExportPlan(columns, keys, order, table, copied ? table : table.plain(columns));
  }

  private static List<String> keyNames(Arguments arguments, Source source) throws SQLException {
    if (arguments.get(WRITE_MODE) == WriteMode.INSERT) {
      return List.of();
    }
    List<String> names = arguments.find(KEY_COLUMNS).orElse(source.primaryKey());
    if (names.isEmpty()) {
      throw arguments.mistake(
          "this write_mode matches rows by key, and the source has no primary key. Give key_columns.");
    }
    return names;
  }

  private static List<Field> keys(Arguments arguments, List<String> names, List<Field> columns)
      throws SQLException {
    List<Field> keys = new ArrayList<>();
    for (String name : names) {
      Field key = Columns.named(columns, name, KEY_COLUMNS.name());
      TypeKind kind = key.type().kind();
      if (!kind.isOrderable() || kind == TypeKind.FLOAT64) {
        throw arguments.mistake(
            "%s cannot be a key, because %s values cannot be matched exactly.", key.name(), kind);
      }
      keys.add(key);
    }
    if (arguments.get(WRITE_MODE) == WriteMode.UPDATE && keys.size() == columns.size()) {
      throw arguments.mistake("every column is a key, so there is nothing to update.");
    }
    return keys;
  }

  /** BigQuery replaces a table in one step only by one that is laid out the same. */
  private static void requireSameLayout(Target target, TableDefinition table) throws SQLException {
    Partitioning partitioning = table.partitioning();
    boolean keepsColumn =
        partitioning == null || Field.indexOf(table.fields(), partitioning.column()) >= 0;
    if (target.exists() && !(keepsColumn && table.isLaidOutLike(target.definition()))) {
      throw SqlState.WRONG_STATE.error(
          "recreate cannot change how %s is partitioned or clustered in one atomic step. Drop the table first."
              .formatted(target.name()));
    }
  }

  private static void requireRecreatable(Target target) throws SQLException {
    if (target.hasStreamingBuffer()) {
      throw SqlState.WRONG_STATE.error(
          "%s has a streaming buffer, whose rows recreate would lose. Try again when it is empty, which can take 90 minutes."
              .formatted(target.name()));
    }
    if (target.exists() && target.mayBeRestricted()) {
      throw SqlState.WRONG_STATE.error(
          ("%s may have policy tags or row access policies, which recreate would remove. Use table_action =>"
                  + " 'replace', or drop the table first.")
              .formatted(target.name()));
    }
  }
}

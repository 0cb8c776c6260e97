package dev.bqgate.gateway.transfer.importing.table;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.state.Tables;
import dev.bqgate.gateway.transfer.importing.cell.TargetColumn;
import dev.bqgate.gateway.transfer.incremental.WatermarkKey;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The columns that an import last wrote. Without them, a column that the source has lost would look
 * like one that the target's owner added.
 */
public final class ImportedColumns {
  private static final String WHERE =
      " FROM imported_columns WHERE target = ? AND watermark_name = ?";

  /** A column, or a field of a record under its dotted path, with the type of its target column. */
  private record Entry(String path, String sourceType, String targetType) {}

  private final Tables tables;
  private final WatermarkKey key;
  private List<Entry> remembered = List.of();
  private List<Entry> present = List.of();

  public ImportedColumns(Tables tables, WatermarkKey key) {
    this.tables = tables;
    this.key = key;
  }

  /** Refuses a change of the source that the target has not been altered to follow. */
  void requireCompatible(List<Field> fields, List<TargetColumn> columns) throws SQLException {
    remembered =
        tables.query(
            "SELECT column_name, source_type, target_type" + WHERE,
            row -> new Entry(row.getString(1), row.getString(2), row.getString(3)),
            key.target(),
            key.name());
    Map<String, String> sourceTypes = sourceTypes(fields);
    Map<String, String> targetTypes = targetTypes(columns);
    for (Entry old : remembered) {
      String now = sourceTypes.get(old.path());
      if (!old.sourceType().equals(now)
          && old.targetType().equals(targetTypes.get(columnOf(old.path())))) {
        String change =
            now == null
                ? "is gone from the source"
                : "was " + old.sourceType() + " and is now " + now;
        throw SqlState.WRONG_STATE.error(
            ("The column %s %s. Nothing was written. Alter or drop the target to match, or accept"
                    + " the change with %s.")
                .formatted(old.path(), change, key.resetCall("keep_position => true")));
      }
    }
  }

  void written(List<Field> fields, List<TargetColumn> columns) {
    Map<String, String> targetTypes = targetTypes(columns);
    present =
        sourceTypes(fields).entrySet().stream()
            .map(
                e ->
                    new Entry(
                        e.getKey(),
                        e.getValue(),
                        targetTypes.getOrDefault(columnOf(e.getKey()), "")))
            .toList();
  }

  /** Call it once the rows are committed. */
  public void save() throws SQLException {
    if (Set.copyOf(present).equals(Set.copyOf(remembered))) {
      return;
    }
    tables.transaction(
        connection -> {
          Tables.update(connection, "DELETE" + WHERE, key.target(), key.name());
          for (Entry entry : present) {
            Tables.update(
                connection,
                "INSERT INTO imported_columns VALUES (?, ?, ?, ?, ?)",
                key.target(),
                key.name(),
                entry.path(),
                entry.sourceType(),
                entry.targetType());
          }
        });
  }

  /** Returns whether there was anything to forget. */
  public boolean forget() throws SQLException {
    return tables.update("DELETE" + WHERE, key.target(), key.name()) > 0;
  }

  private static String columnOf(String path) {
    return path.split("\\.", 2)[0];
  }

  private static Map<String, String> targetTypes(List<TargetColumn> columns) {
    Map<String, String> types = new HashMap<>();
    columns.forEach(column -> types.put(column.name().toLowerCase(Locale.ROOT), column.type()));
    return types;
  }

  private static Map<String, String> sourceTypes(List<Field> fields) {
    Map<String, String> types = new HashMap<>();
    addSourceTypes("", fields, types);
    return types;
  }

  private static void addSourceTypes(String prefix, List<Field> fields, Map<String, String> types) {
    for (Field field : fields) {
      String path = prefix + field.name().toLowerCase(Locale.ROOT);
      SqlType type = field.type().unsized();
      SqlType element = type instanceof SqlType.Array array ? array.element() : type;
      if (element instanceof SqlType.Struct struct) {
        types.put(path, type.kind() == TypeKind.ARRAY ? "ARRAY<STRUCT>" : "STRUCT");
        addSourceTypes(path + ".", struct.fields(), types);
      } else {
        types.put(path, type.toString());
      }
    }
  }
}

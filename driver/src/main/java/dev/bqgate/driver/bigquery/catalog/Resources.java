package dev.bqgate.driver.bigquery.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.Argument;
import com.google.api.services.bigquery.model.Routine;
import com.google.api.services.bigquery.model.StandardSqlDataType;
import com.google.api.services.bigquery.model.StandardSqlField;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableConstraints;
import com.google.api.services.bigquery.model.TableReference;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.backend.Catalog;
import dev.bqgate.driver.bigquery.job.Schemas;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the REST API's tables and routines into the catalog's records. */
final class Resources {
  private Resources() {}

  static Catalog.Table table(
      TableReference name, @Nullable String type, @Nullable String description) {
    return new Catalog.Table(
        Schemas.toName(name), requireNonNullElse(type, "TABLE").replace('_', ' '), description);
  }

  static Catalog.TableDetail detail(Table table) {
    TableConstraints keys = requireNonNullElse(table.getTableConstraints(), new TableConstraints());
    return new Catalog.TableDetail(
        table(table.getTableReference(), table.getType(), table.getDescription()),
        Schemas.toFields(table.getSchema()),
        keys.getPrimaryKey() == null ? List.of() : orEmpty(keys.getPrimaryKey().getColumns()),
        orEmpty(keys.getForeignKeys()).stream().map(Resources::foreignKey).toList());
  }

  static Catalog.Routine routine(Routine routine) {
    Catalog.RoutineKind kind =
        switch (requireNonNullElse(routine.getRoutineType(), "")) {
          case "PROCEDURE" -> Catalog.RoutineKind.PROCEDURE;
          case "TABLE_VALUED_FUNCTION" -> Catalog.RoutineKind.TABLE_FUNCTION;
          default -> Catalog.RoutineKind.FUNCTION;
        };
    return new Catalog.Routine(
        routine.getRoutineReference().getProjectId(),
        routine.getRoutineReference().getDatasetId(),
        routine.getRoutineReference().getRoutineId(),
        kind,
        routine.getDescription(),
        orEmpty(routine.getArguments()).stream().map(Resources::argument).toList(),
        routine.getReturnType() == null ? null : type(routine.getReturnType()),
        routine.getReturnTableType() == null
            ? List.of()
            : fields(routine.getReturnTableType().getColumns()));
  }

  private static Catalog.ForeignKey foreignKey(TableConstraints.ForeignKeys key) {
    TableConstraints.ForeignKeys.ReferencedTable target = key.getReferencedTable();
    return new Catalog.ForeignKey(
        key.getName(),
        key.getColumnReferences().stream().map(pair -> pair.getReferencingColumn()).toList(),
        new TableName(target.getProjectId(), target.getDatasetId(), target.getTableId()),
        key.getColumnReferences().stream().map(pair -> pair.getReferencedColumn()).toList());
  }

  private static Catalog.Argument argument(Argument argument) {
    Catalog.ArgumentMode mode =
        switch (requireNonNullElse(argument.getMode(), "")) {
          case "OUT" -> Catalog.ArgumentMode.OUT;
          case "INOUT" -> Catalog.ArgumentMode.INOUT;
          default -> Catalog.ArgumentMode.IN;
        };
    SqlType type = argument.getDataType() == null ? null : type(argument.getDataType());
    return new Catalog.Argument(requireNonNullElse(argument.getName(), ""), type, mode, null);
  }

  private static SqlType type(StandardSqlDataType type) {
    TypeKind kind = Schemas.kind(type.getTypeKind());
    return switch (kind) {
      case ARRAY -> new SqlType.Array(type(type.getArrayElementType()));
      case RANGE -> new SqlType.Range((SqlType.Scalar) type(type.getRangeElementType()));
      case STRUCT -> new SqlType.Struct(fields(type.getStructType().getFields()));
      default -> SqlType.Scalar.of(kind);
    };
  }

  private static List<Field> fields(@Nullable List<StandardSqlField> fields) {
    return orEmpty(fields).stream()
        .map(field -> Field.of(requireNonNullElse(field.getName(), ""), type(field.getType())))
        .toList();
  }

  private static <T> List<T> orEmpty(@Nullable List<T> items) {
    return items == null ? List.of() : items;
  }
}

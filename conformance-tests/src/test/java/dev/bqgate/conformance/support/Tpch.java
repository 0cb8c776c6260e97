package dev.bqgate.conformance.support;

import com.google.common.collect.Iterables;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;

/** TPC-H data from Trino's generator, in BigQuery's types. */
public final class Tpch {
  private Tpch() {}

  public static List<Field> fields(TpchTable<?> table) {
    return table.getColumns().stream()
        .map(column -> Field.of(column.getColumnName(), typeOf(column)))
        .toList();
  }

  public static <E extends TpchEntity> Iterable<List<Object>> rows(
      TpchTable<E> table, double scale) {
    return Iterables.transform(
        table.createGenerator(scale, 1, 1),
        entity -> table.getColumns().stream().map(column -> valueOf(column, entity)).toList());
  }

  private static SqlType typeOf(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER, INTEGER -> SqlType.INT64;
      case DATE -> SqlType.DATE;
      case DOUBLE -> SqlType.NUMERIC;
      case VARCHAR -> SqlType.STRING;
    };
  }

  private static <E extends TpchEntity> Object valueOf(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> (long) column.getInteger(entity);
      case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
      case VARCHAR -> column.getString(entity);
    };
  }
}

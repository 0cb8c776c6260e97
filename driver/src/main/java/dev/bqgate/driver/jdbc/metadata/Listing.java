package dev.bqgate.driver.jdbc.metadata;

import static java.util.Objects.requireNonNull;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.jdbc.result.BqgateResultSet;
import dev.bqgate.driver.jdbc.result.BqgateResultSetMetaData;
import dev.bqgate.driver.jdbc.type.JdbcType;
import dev.bqgate.driver.jdbc.type.TypeMapping;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers the rows of one metadata result. A cell that is not set is NULL. */
final class Listing {
  private static final TypeMapping MAPPING = new TypeMapping(false, 1024);

  private final List<Field> fields = new ArrayList<>();
  private final List<JdbcType> types = new ArrayList<>();
  private final Map<String, Integer> indexes = new HashMap<>();
  private final List<List<@Nullable Object>> rows = new ArrayList<>();

  /** Takes names between spaces. One that is not text ends in :int, :short, :long or :boolean. */
  Listing(String columns) {
    for (String column : columns.strip().split("\\s+", -1)) {
      String[] parts = column.split(":", -1);
      String kind = parts.length == 1 ? "text" : parts[1];
      SqlType type =
          switch (kind) {
            case "text" -> SqlType.STRING;
            case "boolean" -> SqlType.BOOL;
            default -> SqlType.INT64;
          };
      indexes.put(parts[0], fields.size());
      fields.add(Field.of(parts[0], type));
      types.add(
          switch (kind) {
            case "int" -> JdbcType.INTEGER;
            case "short" -> JdbcType.SMALLINT;
            default -> MAPPING.of(type);
          });
    }
  }

  static ResultSet empty(String columns) {
    return new Listing(columns).sortedBy();
  }

  /** Starts a row with the values of its first columns. */
  Listing row(@Nullable Object... leading) {
    List<@Nullable Object> row = Arrays.asList(new @Nullable Object[fields.size()]);
    for (int i = 0; i < leading.length; i++) {
      row.set(i, cell(leading[i]));
    }
    rows.add(row);
    return this;
  }

  /** Sets a cell of the latest row. */
  Listing set(String column, @Nullable Object value) {
    rows.get(rows.size() - 1).set(index(column), cell(value));
    return this;
  }

  /** Rows that tie stay in the order in which they were added. */
  ResultSet sortedBy(String... columns) {
    int[] keys = Arrays.stream(columns).mapToInt(this::index).toArray();
    rows.sort(
        (left, right) -> {
          int order = 0;
          for (int i = 0; i < keys.length && order == 0; i++) {
            order = compare(left.get(keys[i]), right.get(keys[i]));
          }
          return order;
        });
    return BqgateResultSet.of(new BqgateResultSetMetaData(fields, types, MAPPING), rows);
  }

  private int index(String column) {
    return requireNonNull(indexes.get(column), column);
  }

  private static @Nullable Object cell(@Nullable Object value) {
    return value instanceof Number number ? (Object) number.longValue() : value;
  }

  private static int compare(@Nullable Object left, @Nullable Object right) {
    return left instanceof Long first && right instanceof Long second
        ? first.compareTo(second)
        : Objects.toString(left, "").compareTo(Objects.toString(right, ""));
  }
}

package dev.bqgate.conformance.planner;

import static java.util.stream.Collectors.joining;

import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.conformance.support.Tpch;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.dialect.type.ValueText;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The tables of the planner's tests, each made alike in the sandbox and in a JDBC database. */
final class PlannerData {
  record Table(String name, List<Field> fields, List<List<Object>> rows) {
    void createInSandbox(String dataset) {
      Shared.sandbox().createTable(dataset + "." + name, fields);
      Shared.sandbox().insertRows(dataset + "." + name, rows);
    }

    void createIn(Connection connection) throws SQLException {
      Sql.execute(
          connection,
          fields.stream()
              .map(field -> field.name() + " " + standardType(field.type()))
              .collect(joining(", ", "CREATE TABLE " + name + " (", ")")));
      try (PreparedStatement insert =
          connection.prepareStatement(
              "INSERT INTO " + name + " VALUES (?" + ", ?".repeat(fields.size() - 1) + ")")) {
        for (List<Object> row : rows) {
          for (int i = 0; i < row.size(); i++) {
            insert.setObject(
                i + 1,
                row.get(i) instanceof Instant instant
                    ? instant.atOffset(ZoneOffset.UTC)
                    : row.get(i));
          }
          insert.addBatch();
        }
        insert.executeBatch();
      }
    }
  }

  static final Table ITEMS =
      table(
          "items",
          "id INT64,name STRING,kind STRING,qty INT64,price NUMERIC,weight FLOAT64,big BIGNUMERIC,active BOOL,sold DATE,seen DATETIME,stamp TIMESTAMP",
          "1|bolt|part|7|2.5|0.5|0.00000000000000000002|true|2024-01-31|2024-07-01 23:30:00.654321|2024-07-01 23:30:00.654321",
          "2|50% off|tool|1|10.45|12.25|123456789012345678901234567890123456|false|2023-01-01|2023-12-31 23:59:59.999999|2023-01-01 00:00:00",
          "3|a\\b|tool|2|3.75|-1.5|-1|true|2024-12-30|2024-02-29 12:00:00|2024-12-30 06:15:30.5",
          "4|snake_case|part|3|-0.55|100|0|false|2021-01-03|2021-01-03 00:00:00|1969-12-31 23:59:59.5",
          "5|東京|gift|5|99.99|0|7|true|2024-02-29|2025-03-09 02:30:00|2024-03-10 09:30:00",
          "6||||||||||");

  static final Table KINDS =
      table(
          "kinds",
          "kind STRING,label STRING,rate NUMERIC",
          "part|Parts|0.05",
          "tool|Tools|0.2",
          "food|Food|0.15");

  private PlannerData() {}

  static List<Table> tpch(double scale) {
    return TpchTable.getTables().stream().map(table -> tpch(table, scale)).toList();
  }

  private static <E extends TpchEntity> Table tpch(TpchTable<E> table, double scale) {
    List<List<Object>> rows = new ArrayList<>();
    Tpch.rows(table, scale).forEach(rows::add);
    return new Table(table.getTableName(), Tpch.fields(table), rows);
  }

  private static Table table(String name, String columns, String... rows) {
    List<Field> fields =
        Arrays.stream(columns.split(",", -1))
            .map(column -> column.split(" ", -1))
            .map(parts -> Field.of(parts[0], SqlType.Scalar.of(TypeKind.valueOf(parts[1]))))
            .toList();
    return new Table(
        name, fields, Arrays.stream(rows).map(row -> row(fields, row.split("\\|", -1))).toList());
  }

  private static List<Object> row(List<Field> fields, String[] cells) {
    return IntStream.range(0, cells.length)
        .mapToObj(i -> cells[i].isEmpty() ? null : ValueText.parse(fields.get(i).type(), cells[i]))
        .toList();
  }

  private static String standardType(SqlType type) {
    return switch (type.kind()) {
      case INT64 -> "INTEGER";
      case FLOAT64 -> "DOUBLE PRECISION";
      case BOOL -> "BOOLEAN";
      case NUMERIC -> "NUMERIC(20, 2)";
      case BIGNUMERIC -> "NUMERIC(76, 38)";
      case STRING -> "VARCHAR";
      case DATETIME -> "TIMESTAMP(6)";
      case TIMESTAMP -> "TIMESTAMP(6) WITH TIME ZONE";
      default -> type.toString();
    };
  }
}

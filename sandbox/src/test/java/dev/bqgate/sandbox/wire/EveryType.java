package dev.bqgate.sandbox.wire;

import static dev.bqgate.sandbox.wire.Clients.SANDBOX;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.Interval;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.ValueText;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A table with a column of each type: one row of awkward values and one of NULLs. */
final class EveryType {
  static final String BIG =
      "-578960446186580977117854925043439539266.34992332820282019728792003956564819968";

  private record Column(String name, SqlType type, Object value) {}

  private static final SqlType PART =
      new SqlType.Struct(List.of(Field.of("name", SqlType.STRING), Field.of("made", SqlType.DATE)));
  private static final List<Column> COLUMNS =
      List.of(
          new Column("i", SqlType.INT64, Long.MIN_VALUE),
          new Column("f", SqlType.FLOAT64, Double.NEGATIVE_INFINITY),
          new Column("b", SqlType.BOOL, true),
          new Column(
              "n", SqlType.NUMERIC, new BigDecimal("-99999999999999999999999999999.999999999")),
          new Column("big", SqlType.BIGNUMERIC, new BigDecimal(BIG)),
          new Column("s", SqlType.STRING, "<東京>, \"x\"\n"),
          new Column("bin", SqlType.BYTES, new byte[] {0, -1, 92}),
          new Column("d", SqlType.DATE, LocalDate.of(1, 1, 1)),
          new Column("t", SqlType.TIME, LocalTime.parse("23:59:59.654321")),
          new Column("dt", SqlType.DATETIME, LocalDateTime.parse("2024-03-10T02:30:00.000001")),
          new Column("ts", SqlType.TIMESTAMP, Instant.parse("1969-12-31T23:59:59.500Z")),
          new Column("j", SqlType.JSON, "{\"a\":[1,null]}"),
          new Column("g", SqlType.GEOGRAPHY, "POINT(1 2)"),
          new Column("iv", SqlType.INTERVAL, new Interval(14, -3, 4_000_001)),
          new Column(
              "r", new SqlType.Range(SqlType.DATE), new RangeValue(LocalDate.of(2020, 1, 1), null)),
          new Column(
              "parts",
              new SqlType.Array(PART),
              List.of(Arrays.asList("bolt", null), List.of("", LocalDate.of(2024, 2, 29)))),
          new Column("part", PART, Arrays.asList(null, LocalDate.of(1999, 12, 31))));

  private EveryType() {}

  /** Creates the table, without the columns named, and returns its fields. */
  static List<Field> create(String table, String... without) {
    List<Column> columns =
        COLUMNS.stream().filter(column -> !List.of(without).contains(column.name)).toList();
    List<Field> fields =
        columns.stream().map(column -> Field.of(column.name, column.type)).toList();
    SANDBOX.createTable(table, fields);
    SANDBOX.insertRows(
        table,
        List.of(
            columns.stream().map(Column::value).toList(),
            Arrays.asList(new Object[columns.size()])));
    return fields;
  }

  /** A table's rows in a form that compares by value. */
  static Object contents(String table) {
    return comparable(SANDBOX.query("SELECT * FROM " + table + " ORDER BY i"));
  }

  private static Object comparable(Object value) {
    if (value instanceof List<?> list) {
      List<Object> items = new ArrayList<>();
      list.forEach(item -> items.add(comparable(item)));
      return items;
    }
    return value instanceof byte[] ? ValueText.format(SqlType.BYTES, value) : value;
  }
}

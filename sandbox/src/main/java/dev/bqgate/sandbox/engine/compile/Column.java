package dev.bqgate.sandbox.engine.compile;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.sandbox.engine.function.Typed;
import java.util.List;
import java.util.stream.IntStream;

/** A named value that a query can refer to. A hidden one is left out of {@code *}. */
record Column(String name, Typed value, boolean hidden) {
  Column(String name, Typed value) {
    this(name, value, false);
  }

  static List<Column> named(List<Column> columns, String name) {
    return columns.stream().filter(column -> column.name.equalsIgnoreCase(name)).toList();
  }

  static List<Column> visible(List<Column> columns) {
    return columns.stream().filter(column -> !column.hidden).toList();
  }

  static List<Column> fieldsOf(Typed value) {
    List<Field> fields =
        value.type() instanceof SqlType.Struct struct ? struct.fields() : List.of();
    return IntStream.range(0, fields.size())
        .mapToObj(i -> new Column(fields.get(i).name(), value.field(i)))
        .toList();
  }

  static Typed struct(List<Column> columns) {
    SqlType type =
        new SqlType.Struct(
            columns.stream().map(column -> Field.of(column.name, column.value.type())).toList());
    List<Typed> parts = columns.stream().map(Column::value).toList();
    return Typed.assemble(type, parts).as(new Typed.Constructed(parts));
  }
}

package dev.bqgate.dialect.legacy;

import dev.bqgate.dialect.legacy.schema.Schemas;
import dev.bqgate.dialect.legacy.schema.TablePath;
import dev.bqgate.dialect.legacy.schema.TableSchema;
import dev.bqgate.dialect.syntax.parser.GoogleSql;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A few tables of the dataset {@code d}, and whatever views a test adds. */
final class TestSchemas implements Schemas {
  private final Map<String, TableSchema> tables = new TreeMap<>();

  TestSchemas() {
    table("t", "id INT64, name STRING, score FLOAT64, ok BOOL, ts TIMESTAMP");
    table("u", "id INT64, kind STRING");
    table(
        "orders",
        "id INT64, customer STRUCT<name STRING, city STRING>, tags ARRAY<STRING>, items ARRAY<STRUCT<sku STRING, qty INT64, sizes ARRAY<INT64>>>");
    table("ev_20240301", "n INT64");
    table("ev_20240302", "n INT64");
    tables.put(
        "ingested",
        new TableSchema(fields("n INT64"), null, new TableSchema.Partitioning(null, 0)));
  }

  TestSchemas table(String name, String columns) {
    tables.put(name, TableSchema.of(fields(columns)));
    return this;
  }

  TestSchemas view(String name, String legacySql) {
    tables.put(name, new TableSchema(List.of(), legacySql, null));
    return this;
  }

  private static List<Field> fields(String columns) {
    return ((SqlType.Struct) GoogleSql.parseType("STRUCT<" + columns + ">")).fields();
  }

  @Override
  public Optional<TableSchema> table(TablePath path) {
    return Optional.ofNullable(tables.get(path.table()));
  }

  @Override
  public List<Entry> tablesStartingWith(TablePath prefix) {
    return tables.keySet().stream()
        .filter(name -> name.startsWith(prefix.table()))
        .map(name -> new Entry(name, tables.get(name).legacyView() == null, 0))
        .toList();
  }
}

package dev.bqgate.sandbox.engine.catalog;

import static dev.bqgate.sandbox.fault.ApiException.notImplemented;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.bqgate.dialect.syntax.TypeNames;
import dev.bqgate.dialect.syntax.statement.RoutineParameter;
import dev.bqgate.dialect.syntax.statement.Statement;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.sandbox.engine.store.Database;
import dev.bqgate.sandbox.engine.store.JavaFunctions;
import dev.bqgate.sandbox.engine.store.JsonText;
import dev.bqgate.sandbox.engine.store.RowWriter;
import dev.bqgate.sandbox.engine.store.Rows;
import dev.bqgate.sandbox.engine.store.Sizes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of INFORMATION_SCHEMA, and {@code __TABLES__}, over some datasets. */
public final class InformationSchema {
  private static final String OF_TABLE = "table_catalog, table_schema, table_name, ";
  private static final String OF_CONSTRAINT =
      "constraint_catalog, constraint_schema, constraint_name, ";
  private static final String OF_ROUTINE = "specific_catalog, specific_schema, specific_name, ";

  private final Catalog catalog;
  private final Database database;
  private final JavaFunctions functions;
  private final List<Dataset> datasets;
  private final List<List<@Nullable Object>> rows = new ArrayList<>();

  /**
   * A key of a table, with the table and columns that it refers to; a primary key refers to itself.
   */
  private record Key(
      String name,
      boolean primary,
      List<String> columns,
      TableName target,
      List<String> targetColumns) {}

  public InformationSchema(
      Catalog catalog, Database database, JavaFunctions functions, List<Dataset> datasets) {
    this.catalog = catalog;
    this.database = database;
    this.functions = functions;
    this.datasets = datasets;
  }

  public Rows read(String view) {
    String columns =
        switch (view) {
          case "SCHEMATA" -> schemata();
          case "TABLES" ->
              eachTable(
                  this::table,
                  OF_TABLE + "table_type, is_insertable_into, is_typed, creation_time TIMESTAMP");
          case "VIEWS" ->
              eachTable(this::view, OF_TABLE + "view_definition, check_option, use_standard_sql");
          case "TABLE_OPTIONS" ->
              eachTable(this::options, OF_TABLE + "option_name, option_type, option_value");
          case "COLUMNS" ->
              eachTable(
                  this::columns,
                  OF_TABLE
                      + "column_name, ordinal_position INT64, is_nullable, data_type, is_generated, is_hidden, is_system_defined, is_partitioning_column, clustering_ordinal_position INT64, collation_name, column_default");
          case "COLUMN_FIELD_PATHS" ->
              eachTable(
                  table ->
                      table
                          .fields()
                          .forEach(field -> paths(table, field.name(), field.name(), field)),
                  OF_TABLE + "column_name, field_path, data_type, description");
          case "PARTITIONS" ->
              eachTable(
                  this::partitions,
                  OF_TABLE
                      + "partition_id, total_rows INT64, total_logical_bytes INT64, last_modified_time TIMESTAMP, storage_tier");
          case "TABLE_CONSTRAINTS" ->
              eachKey(
                  (table, key) ->
                      add(
                          table.name(),
                          key.name(),
                          table.name(),
                          key.primary() ? "PRIMARY KEY" : "FOREIGN KEY",
                          "NO",
                          "NO",
                          "NO"),
                  OF_TABLE + "constraint_type, is_deferrable, initially_deferred, enforced");
          case "KEY_COLUMN_USAGE" ->
              eachKey(
                  (table, key) ->
                      LongStream.rangeClosed(1, key.columns().size())
                          .forEach(
                              i ->
                                  add(
                                      table.name(),
                                      key.name(),
                                      table.name(),
                                      key.columns().get((int) i - 1),
                                      i,
                                      key.primary() ? null : i)),
                  OF_TABLE
                      + "column_name, ordinal_position INT64, position_in_unique_constraint INT64");
          case "CONSTRAINT_COLUMN_USAGE" ->
              eachKey(
                  (table, key) ->
                      key.targetColumns()
                          .forEach(column -> add(table.name(), key.name(), key.target(), column)),
                  OF_TABLE + "column_name");
          case "ROUTINES" ->
              eachRoutine(
                  this::routine,
                  "routine_catalog, routine_schema, routine_name, routine_type, data_type, routine_body, routine_definition, ddl");
          case "PARAMETERS" ->
              eachRoutine(
                  this::parameters,
                  "ordinal_position INT64, parameter_mode, is_result, parameter_name, data_type");
          case "__TABLES__" ->
              eachTable(
                  table ->
                      row(
                          table.name(),
                          table.created().toEpochMilli(),
                          table.modified().toEpochMilli(),
                          table.rowCount(),
                          table.bytes(),
                          table.isStored() ? 1L : table.type().equals("EXTERNAL") ? 3L : 2L),
                  "project_id, dataset_id, table_id, creation_time INT64, last_modified_time INT64, row_count INT64, size_bytes INT64, type INT64");
          default -> throw notImplemented("the metadata view " + view);
        };
    List<Field> fields =
        Splitter.on(", ")
            .splitToStream(columns)
            .map(column -> Splitter.on(' ').splitToList(column + " STRING"))
            .map(words -> Field.of(words.get(0), SqlType.Scalar.of(TypeKind.valueOf(words.get(1)))))
            .toList();
    try (RowWriter writer = new RowWriter(database, fields)) {
      rows.forEach(writer::add);
      return writer.finish();
    }
  }

  /** Adds a row. A table name fills three columns. */
  private void row(@Nullable Object... values) {
    List<@Nullable Object> row = new ArrayList<>();
    for (Object value : values) {
      if (value instanceof TableName name) {
        row.addAll(List.of(name.project(), name.dataset(), name.table()));
      } else {
        row.add(value);
      }
    }
    rows.add(row);
  }

  /** Adds a row that starts with the full name of a table's constraint. */
  private void add(TableName table, String constraint, @Nullable Object... values) {
    row(values);
    Iterables.getLast(rows)
        .addAll(0, List.of(table.project(), table.dataset(), table.table() + "." + constraint));
  }

  private String schemata() {
    for (Dataset dataset : datasets) {
      row(
          dataset.project(),
          dataset.id(),
          null,
          Instant.ofEpochMilli(dataset.definition().path("creationTime").asLong()),
          Instant.ofEpochMilli(dataset.definition().path("lastModifiedTime").asLong()),
          dataset.location());
    }
    return "catalog_name, schema_name, schema_owner, creation_time TIMESTAMP, last_modified_time TIMESTAMP, location";
  }

  private String eachTable(Consumer<Table> describe, String columns) {
    datasets.forEach(dataset -> catalog.tables(dataset.project(), dataset.id()).forEach(describe));
    return columns;
  }

  private String eachKey(BiConsumer<Table, Key> describe, String columns) {
    return eachTable(
        table -> keys(table).forEach(key -> describe.accept(table, key)), OF_CONSTRAINT + columns);
  }

  private String eachRoutine(BiConsumer<TableName, JsonNode> describe, String columns) {
    for (Dataset dataset : datasets) {
      catalog
          .routines(dataset.project(), dataset.id())
          .forEach(
              routine ->
                  describe.accept(
                      new TableName(
                          dataset.project(),
                          dataset.id(),
                          routine.at("/routineReference/routineId").asText()),
                      routine));
    }
    return OF_ROUTINE + columns;
  }

  private static String yes(boolean truth) {
    return truth ? "YES" : "NO";
  }

  private void table(Table table) {
    row(
        table.name(),
        table.isStored() ? "BASE TABLE" : table.type().replace('_', ' '),
        yes(table.isStored()),
        "NO",
        table.created().truncatedTo(ChronoUnit.MILLIS));
  }

  private void view(Table table) {
    if (table.type().equals("VIEW")) {
      row(
          table.name(),
          Table.viewQuery(table.definition()).orElse(null),
          null,
          yes(!Table.isLegacyView(table.definition())));
    }
  }

  private void options(Table table) {
    JsonNode definition = table.definition();
    Map.of(
            "description",
            "/description",
            "friendly_name",
            "/friendlyName",
            "kms_key_name",
            "/encryptionConfiguration/kmsKeyName")
        .forEach(
            (option, pointer) ->
                definition
                    .at(pointer)
                    .asOptional()
                    .ifPresent(
                        text ->
                            row(table.name(), option, "STRING", JsonText.quote(text.asText()))));
    if (table.requiresPartitionFilter()) {
      row(table.name(), "require_partition_filter", "BOOL", "true");
    }
    if (definition.has("expirationTime")) {
      row(
          table.name(),
          "expiration_timestamp",
          "TIMESTAMP",
          "TIMESTAMP \"" + Instant.ofEpochMilli(definition.path("expirationTime").asLong()) + "\"");
    }
    if (!definition.path("labels").isEmpty()) {
      row(
          table.name(),
          "labels",
          "ARRAY<STRUCT<STRING, STRING>>",
          definition
              .path("labels")
              .propertyStream()
              .map(
                  label ->
                      "STRUCT(%s, %s)"
                          .formatted(
                              JsonText.quote(label.getKey()),
                              JsonText.quote(label.getValue().asText())))
              .collect(joining(", ", "[", "]")));
    }
  }

  private void columns(Table table) {
    List<Field> fields = table.stored().fields();
    int partitionColumn = table.partitioning().map(Partitioning::column).orElse(-1);
    List<String> clustering = texts(table.definition().at("/clustering/fields").valueStream());
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      boolean hidden = field.equals(Partitioning.INGESTION_TIME);
      long cluster = Iterables.indexOf(clustering, field.name()::equalsIgnoreCase) + 1L;
      String fallback =
          table.definition().at("/schema/fields/" + i + "/defaultValueExpression").asText("NULL");
      row(
          table.name(),
          field.name(),
          hidden ? null : i + 1L,
          yes(!field.required() && field.type().kind() != TypeKind.ARRAY),
          TypeNames.declared(field.type()),
          "NEVER",
          yes(hidden),
          yes(hidden),
          yes(i == partitionColumn),
          cluster == 0 ? null : cluster,
          "NULL",
          fallback);
    }
  }

  private void paths(Table table, String column, String path, Field field) {
    row(table.name(), column, path, TypeNames.declared(field.type()), field.description());
    if (Schemas.element(field.type()) instanceof SqlType.Struct struct) {
      struct.fields().forEach(inner -> paths(table, column, path + "." + inner.name(), inner));
    }
  }

  private void partitions(Table table) {
    Partitioning by = table.partitioning().orElse(null);
    if (by == null) {
      row(table.name(), null, table.rowCount(), table.bytes(), table.modified(), "ACTIVE");
      return;
    }
    List<Integer> all = IntStream.range(0, table.fields().size()).boxed().toList();
    String sql =
        "SELECT %s, count(*), CAST(sum(%s) AS BIGINT) FROM (%s) GROUP BY 1"
            .formatted(
                by.idSql(functions),
                Sizes.ofRow(table.fields(), Rows.columnNames(all.size()), all),
                table.stored().sql());
    database
        .fetch(sql, List.of(SqlType.STRING, SqlType.INT64, SqlType.INT64))
        .forEach(
            found ->
                row(
                    table.name(),
                    found.get(0),
                    found.get(1),
                    found.get(2),
                    table.modified(),
                    "ACTIVE"));
  }

  private static List<Key> keys(Table table) {
    List<Key> keys = new ArrayList<>();
    List<String> primary =
        texts(table.definition().at("/tableConstraints/primaryKey/columns").valueStream());
    if (!primary.isEmpty()) {
      keys.add(new Key("pk$", true, primary, table.name(), primary));
    }
    for (JsonNode key : table.definition().at("/tableConstraints/foreignKeys")) {
      JsonNode target = key.path("referencedTable");
      keys.add(
          new Key(
              key.path("name").asText("fk$" + keys.size()),
              false,
              key.findValuesAsText("referencingColumn"),
              new TableName(
                  target.path("projectId").asText(),
                  target.path("datasetId").asText(),
                  target.path("tableId").asText()),
              key.findValuesAsText("referencedColumn")));
    }
    return keys;
  }

  private static List<String> texts(Stream<JsonNode> nodes) {
    return nodes.map(JsonNode::asText).toList();
  }

  private void routine(TableName name, JsonNode routine) {
    SqlType returns =
        Routines.definition(routine) instanceof Statement.CreateFunction function
            ? function.returns()
            : null;
    row(
        name,
        name,
        Routines.isProcedure(routine) ? "PROCEDURE" : "FUNCTION",
        returns == null ? null : TypeNames.of(returns),
        "SQL",
        routine.path("definitionBody").asText(),
        Routines.ddl(routine));
  }

  private void parameters(TableName name, JsonNode routine) {
    Statement definition = Routines.definition(routine);
    long position = 0;
    for (RoutineParameter parameter :
        definition instanceof Statement.CreateFunction function
            ? function.parameters()
            : ((Statement.CreateProcedure) definition).parameters()) {
      row(
          name,
          ++position,
          Routines.isProcedure(routine) ? parameter.mode().name() : null,
          "NO",
          parameter.name(),
          parameter.type() == null ? "ANY TYPE" : TypeNames.of(parameter.type()));
    }
  }
}

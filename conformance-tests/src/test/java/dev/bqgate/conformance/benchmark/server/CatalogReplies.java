package dev.bqgate.conformance.benchmark.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.conformance.benchmark.server.EncodedTable.Named;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Datasets and tables: 20 of 100 tables each to list, the shapes, and whatever a write creates. */
final class CatalogReplies {
  private static final int DATASETS = 20;
  private static final int TABLES = 100;
  private static final List<Field> COLUMNS = Shape.WIDE.fields();
  private static final List<Field> FACTS =
      Stream.of("fact", "table_name", "ordinal_position", "column_name", "data_type", "description")
          .map(
              name ->
                  Field.of(name, name.equals("ordinal_position") ? SqlType.INT64 : SqlType.STRING))
          .toList();
  private static final List<byte[]> FACT_ROWS = factRows();

  private final Map<String, ObjectNode> created = new ConcurrentHashMap<>();

  static ObjectNode reference(String project, String dataset, String table) {
    return Reply.JSON
        .createObjectNode()
        .put("projectId", project)
        .put("datasetId", dataset)
        .put("tableId", table);
  }

  static Reply datasets(String project) {
    return Reply.of(
        Map.of(
            "datasets",
            IntStream.range(0, DATASETS).mapToObj(i -> dataset(project, "d" + i)).toList()));
  }

  static Map<String, Object> dataset(String project, String name) {
    return Map.of(
        "id",
        project + ":" + name,
        "location",
        "US",
        "datasetReference",
        Map.of("projectId", project, "datasetId", name));
  }

  static Reply tables(String project, String dataset) {
    return Reply.of(
        Map.of(
            "totalItems",
            TABLES,
            "tables",
            IntStream.range(0, TABLES).mapToObj(i -> table(project, dataset, "t" + i)).toList()));
  }

  /** The answer to bqgate's one query for a dataset's columns. */
  static Reply columnFacts(ObjectNode body) {
    body.put("totalRows", Integer.toString(FACT_ROWS.size()))
        .set("schema", EncodedTable.restSchema(FACTS));
    return new Reply(200, Map.of(), body, FACT_ROWS);
  }

  Reply get(String project, String dataset, String name) {
    ObjectNode table = table(project, dataset, name);
    Optional<Named> named = Named.in(name);
    if (named.isPresent()) {
      table
          .put("numRows", "" + named.get().rows())
          .put("numBytes", "" + named.get().table().byteSize(named.get().rows()));
      return Reply.of(table.<ObjectNode>set("schema", named.get().table().restSchema()));
    }
    if (!dataset.startsWith("sink_")) {
      return Reply.of(table.<ObjectNode>set("schema", EncodedTable.restSchema(COLUMNS)));
    }
    ObjectNode found = created.get(dataset + "." + name);
    return found == null ? Reply.notFound(name) : Reply.of(found);
  }

  Reply create(String project, String dataset, JsonNode request) {
    String name = request.at("/tableReference/tableId").asText();
    ObjectNode table = table(project, dataset, name).setAll((ObjectNode) request);
    created.put(dataset + "." + name, table);
    return Reply.of(table);
  }

  private static ObjectNode table(String project, String dataset, String name) {
    ObjectNode table =
        Reply.JSON
            .createObjectNode()
            .put("type", "TABLE")
            .put("location", "US")
            .put("creationTime", "1");
    return table
        .put("id", project + ":" + dataset + "." + name)
        .set("tableReference", reference(project, dataset, name));
  }

  private static List<byte[]> factRows() {
    List<byte[]> rows = new ArrayList<>();
    for (int table = 0; table < TABLES; table++) {
      for (int i = 0; i < COLUMNS.size(); i++) {
        List<Object> values =
            Arrays.asList(
                "nullable",
                "t" + table,
                i + 1L,
                COLUMNS.get(i).name(),
                COLUMNS.get(i).type().toString(),
                null);
        rows.add(EncodedTable.jsonRow(FACTS, values, true).toString().getBytes(UTF_8));
      }
    }
    return rows;
  }
}

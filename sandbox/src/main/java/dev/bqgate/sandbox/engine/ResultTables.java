package dev.bqgate.sandbox.engine;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.sandbox.engine.catalog.Catalog;
import dev.bqgate.sandbox.engine.catalog.Dataset;
import dev.bqgate.sandbox.engine.catalog.Schemas;
import dev.bqgate.sandbox.engine.store.Rows;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;

/** The anonymous tables that hold query results, for a day or until there are too many. */
final class ResultTables {
  private static final int MAX_TABLES = 4000;

  private final Catalog catalog;
  private final Queue<TableName> names = new ArrayDeque<>();

  ResultTables(Catalog catalog) {
    this.catalog = catalog;
  }

  TableName keep(Rows rows, String project, String location) {
    Dataset dataset =
        catalog.internalDataset(project, "_results_" + location.replaceAll("\\W", "_"), location);
    TableName name =
        new TableName(
            project, dataset.id(), "anon" + UUID.randomUUID().toString().replace("-", ""));
    ObjectNode definition =
        JsonNodeFactory.instance
            .objectNode()
            .put("location", location)
            .put(
                "expirationTime",
                Long.toString(catalog.now().plus(Duration.ofDays(1)).toEpochMilli()));
    definition.set("schema", Schemas.json(rows.fields()));
    catalog.replace(name, definition, rows);
    evicted(name)
        .flatMap(catalog::findTable)
        .ifPresent(oldest -> catalog.deleteTable(oldest.name()));
    return name;
  }

  private synchronized Optional<TableName> evicted(TableName added) {
    names.add(added);
    return names.size() > MAX_TABLES ? Optional.of(names.remove()) : Optional.empty();
  }
}

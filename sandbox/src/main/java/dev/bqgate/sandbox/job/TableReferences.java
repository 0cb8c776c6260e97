package dev.bqgate.sandbox.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.sandbox.http.Json;

/** Table names as the REST API writes them. */
public final class TableReferences {
  private TableReferences() {}

  public static TableName parse(JsonNode reference, String defaultProject) {
    return new TableName(
        reference.path("projectId").asText(defaultProject),
        Json.required(reference, "datasetId"),
        Json.required(reference, "tableId"));
  }

  public static ObjectNode toJson(TableName name) {
    return Json.object()
        .put("projectId", name.project())
        .put("datasetId", name.dataset())
        .put("tableId", name.table());
  }

  /** The name without any {@code $partition}. */
  public static TableName undecorated(TableName name) {
    return new TableName(name.project(), name.dataset(), name.table().split("\\$", 2)[0]);
  }
}

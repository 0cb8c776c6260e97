package dev.bqgate.sandbox.engine.catalog;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.dialect.type.TableName;

/** Where rows are written, and the configuration of the job that writes them. */
public record Destination(TableName table, ObjectNode job) {
  public static Destination append(TableName table) {
    return new Destination(
        table, JsonNodeFactory.instance.objectNode().put("createDisposition", "CREATE_NEVER"));
  }
}

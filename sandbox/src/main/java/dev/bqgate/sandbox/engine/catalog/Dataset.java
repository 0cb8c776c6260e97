package dev.bqgate.sandbox.engine.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * A dataset. The definition is its REST resource, and is never changed in place.
 *
 * @param internal whether it holds results or temporary tables, and so is neither listed nor saved
 */
public record Dataset(String project, String id, ObjectNode definition, boolean internal) {
  public String location() {
    return definition.path("location").asText("US");
  }

  public ObjectNode resource() {
    return definition.deepCopy();
  }

  @Override
  public String toString() {
    return project + ":" + id;
  }
}

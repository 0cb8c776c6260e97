package dev.bqgate.sandbox.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.sandbox.http.Json;
import org.jspecify.annotations.Nullable;

/** Names a job. A dry run has the empty string for an id. */
public record JobReference(String project, String id, String location) {
  public ObjectNode toJson() {
    ObjectNode json = Json.object().put("projectId", project).put("location", location);
    return id.isEmpty() ? json : json.put("jobId", id);
  }

  /** Whether a call that names this location, or none, finds the job. */
  boolean isFoundIn(@Nullable String asked) {
    return asked == null
        ? location.equalsIgnoreCase("US") || location.equalsIgnoreCase("EU")
        : location.equalsIgnoreCase(asked);
  }

  @Override
  public String toString() {
    return project + ":" + location + "." + id;
  }
}

package dev.bqgate.sandbox.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.http.Exchange;
import dev.bqgate.sandbox.http.Json;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;

/** The paths of BigQuery's resources, and what their calls have in common. */
final class Resources {
  static final String PROJECTS = "/bigquery/v2/projects";
  static final String PROJECT = PROJECTS + "/{project}";
  static final String DATASET = PROJECT + "/datasets/{dataset}";
  static final String TABLE = DATASET + "/tables/{table}";

  /** The items in a page of a list, when the client names no size. */
  static final int PAGE_SIZE = 50;

  private static final List<String> IDENTITY =
      List.of(
          "kind", "id", "type", "location", "creationTime", "datasetReference", "tableReference");

  private Resources() {}

  static TableName tableName(Exchange exchange) {
    return new TableName(
        exchange.path("project"), exchange.path("dataset"), exchange.path("table"));
  }

  /** A copy of the resource with its link, given as the path below the projects. */
  static ObjectNode linked(Exchange exchange, ObjectNode resource, String path) {
    return resource.deepCopy().put("selfLink", exchange.origin() + PROJECTS + "/" + path);
  }

  /** A reply that holds no single resource. Its etag never matches an earlier one. */
  static ObjectNode list(String kind) {
    return Json.resource(kind)
        .put("etag", Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }

  /** A list's entry: the resource with only the keys named. */
  static ObjectNode summary(ObjectNode resource, List<String> keys) {
    return resource.deepCopy().retain(keys);
  }

  /** The change that a PATCH or PUT asks for, which checks {@code If-Match} first. */
  static UnaryOperator<ObjectNode> change(Exchange exchange) {
    ObjectNode body = exchange.json();
    String etag = exchange.header("if-match");
    return current -> {
      if (!etag.isEmpty() && !etag.equals(current.path("etag").asText())) {
        throw new ApiException(412, "conditionNotMet", "Precondition check failed.");
      }
      ObjectNode identity = summary(current, IDENTITY);
      return Json.patched(exchange.method().equals("PATCH") ? current : identity, body)
          .setAll(identity);
    };
  }

  /** The body of an insert, without the nulls that some clients send for keys they do not set. */
  static ObjectNode body(Exchange exchange) {
    return Json.patched(Json.object(), exchange.json());
  }
}

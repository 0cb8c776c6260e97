package dev.bqgate.conformance.legacy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;

/** A dataset of the shared sandbox with the tables x, y and nested. */
record LegacyDataset(String name) {
  static LegacyDataset create() {
    LegacyDataset dataset = new LegacyDataset(Shared.newDataset());
    Shared.sandbox()
        .execute(
            dataset.in(
                """
                CREATE TABLE ds.x AS SELECT 1 AS a UNION ALL SELECT 2;
                CREATE TABLE ds.y AS SELECT 3 AS a UNION ALL SELECT 4 UNION ALL SELECT 5;
                CREATE TABLE ds.nested AS SELECT 1 AS id, [STRUCT('p' AS sku), STRUCT('q')] AS items"""));
    return dataset;
  }

  /** The text with this dataset's name in place of {@code ds}. */
  String in(String sql) {
    return sql.replaceAll("\\bds\\b", name);
  }

  /** Only the REST API can create a legacy view. */
  void createView(String view, String legacySql) throws IOException, InterruptedException {
    Map<String, Object> table =
        Map.of(
            "tableReference",
                Map.of("projectId", Sandbox.PROJECT, "datasetId", name, "tableId", view),
            "view", Map.of("query", in(legacySql), "useLegacySql", true));
    URI tables =
        URI.create(
            "%s/bigquery/v2/projects/%s/datasets/%s/tables"
                .formatted(Shared.sandbox().httpEndpoint(), Sandbox.PROJECT, name));
    HttpResponse<String> reply =
        HttpClient.newHttpClient()
            .send(
                HttpRequest.newBuilder(tables)
                    .header("Content-Type", "application/json")
                    .header("Authorization", "Bearer test")
                    .POST(
                        HttpRequest.BodyPublishers.ofString(
                            new ObjectMapper().writeValueAsString(table)))
                    .build(),
                HttpResponse.BodyHandlers.ofString());
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
  }
}

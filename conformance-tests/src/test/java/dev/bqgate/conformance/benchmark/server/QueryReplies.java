package dev.bqgate.conformance.benchmark.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.conformance.benchmark.server.EncodedTable.Named;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Jobs and their rows. Every job is done at once. */
final class QueryReplies {
  private static final long PAGE_BYTES = 10_000_000;
  private static final int PAGE_ROWS = 100_000;
  private static final Pattern SINK = Pattern.compile("sink_(\\d+)");

  private final Map<String, ObjectNode> jobs = new ConcurrentHashMap<>();

  /** jobs.insert. */
  ObjectNode start(String project, JsonNode request) {
    ObjectNode configuration = request.path("configuration").deepCopy();
    String id = request.at("/jobReference/jobId").asText("job_" + UUID.randomUUID());
    ObjectNode job = Reply.JSON.createObjectNode().put("id", project + ":US." + id);
    job.putObject("jobReference").put("projectId", project).put("jobId", id).put("location", "US");
    job.putObject("status").put("state", "DONE");
    job.set("configuration", configuration);
    ObjectNode statistics =
        job.putObject("statistics").put("creationTime", "1").put("totalBytesProcessed", "0");
    if (configuration.get("query") instanceof ObjectNode query) {
      query.remove("queryParameters");
      String sql = query.path("query").asText();
      ObjectNode details =
          statistics
              .putObject("query")
              .put("statementType", sql.startsWith("SELECT") ? "SELECT" : "INSERT");
      Named named = Named.in(sql).or(() -> Named.in("narrow_1")).orElseThrow();
      query.set("destinationTable", CatalogReplies.reference(project, "_results", named.name()));
      details.set("schema", named.table().restSchema());
      details
          .putArray("referencedTables")
          .add(CatalogReplies.reference(project, "bench", named.name()));
    } else {
      // Uploads are thrown away unread, so the target's dataset says how many rows they hold.
      Matcher rows = SINK.matcher(configuration.toString());
      String count = rows.find() ? rows.group(1) : "0";
      statistics.putObject("load").put("outputRows", count).put("badRecords", "0");
      statistics.putObject("copy").put("copiedRows", count);
    }
    jobs.put(id, job);
    return job;
  }

  Reply job(String id) {
    return jobs.containsKey(id) ? Reply.of(jobs.get(id)) : Reply.notFound(id);
  }

  /** jobs.query. */
  Reply query(String project, JsonNode request) {
    ObjectNode asJob = Reply.JSON.createObjectNode();
    asJob.putObject("configuration").putObject("query").set("query", request.get("query"));
    ObjectNode job = start(project, asJob);
    Reply reply =
        page(job, 0, request.path("maxResults").asInt(PAGE_ROWS), request.path("formatOptions"));
    if (request.path("createSession").asBoolean()) {
      reply.body().putObject("sessionInfo").put("sessionId", "session");
    }
    // As the service does for a short query, where the client lets it.
    boolean optional = request.path("jobCreationMode").asText().equals("JOB_CREATION_OPTIONAL");
    if (optional && reply.body().has("totalRows") && !reply.body().has("pageToken")) {
      reply.body().put("queryId", job.at("/jobReference/jobId").asText()).remove("jobReference");
    }
    return reply;
  }

  /** jobs.getQueryResults. */
  Reply results(String id, Map<String, String> parameters) {
    return page(jobs.get(id), firstRow(parameters), pageSize(parameters), formatOf(parameters));
  }

  /** tabledata.list. */
  static Reply tableData(Named named, Map<String, String> parameters) {
    return rows(
        Reply.JSON.createObjectNode(),
        named,
        firstRow(parameters),
        pageSize(parameters),
        formatOf(parameters));
  }

  private static Reply page(ObjectNode job, long first, int most, JsonNode format) {
    String sql = job.at("/configuration/query/query").asText();
    ObjectNode body =
        Reply.JSON
            .createObjectNode()
            .put("jobComplete", true)
            .put("totalBytesProcessed", "0")
            .put("cacheHit", false);
    body.set("jobReference", job.get("jobReference"));
    if (!sql.startsWith("SELECT")) {
      return Reply.of(body.put("numDmlAffectedRows", "1"));
    }
    if (sql.contains("INFORMATION_SCHEMA")) {
      return CatalogReplies.columnFacts(body);
    }
    Named named =
        Named.in(job.at("/configuration/query/destinationTable/tableId").asText()).orElseThrow();
    body.set("schema", named.table().restSchema());
    return rows(body, named, first, most, format);
  }

  private static Reply rows(ObjectNode body, Named named, long first, int most, JsonNode format) {
    boolean exact =
        format.path("useInt64Timestamp").asBoolean()
            || format.path("timestampOutputFormat").asText().equals("INT64");
    List<byte[]> rows = new ArrayList<>();
    for (long bytes = 0;
        bytes < PAGE_BYTES
            && rows.size() < Math.min(most, PAGE_ROWS)
            && first + rows.size() < named.rows(); ) {
      rows.add(named.table().jsonRow(first + rows.size(), exact));
      bytes += rows.get(rows.size() - 1).length;
    }
    body.put("totalRows", Long.toString(named.rows()));
    if (first + rows.size() < named.rows()) {
      body.put("pageToken", Long.toString(first + rows.size()));
    }
    return new Reply(200, Map.of(), body, rows);
  }

  private static long firstRow(Map<String, String> parameters) {
    return Long.parseLong(
        parameters.getOrDefault("pageToken", parameters.getOrDefault("startIndex", "0")));
  }

  private static int pageSize(Map<String, String> parameters) {
    return (int)
        Math.min(PAGE_ROWS, Long.parseLong(parameters.getOrDefault("maxResults", "" + PAGE_ROWS)));
  }

  private static JsonNode formatOf(Map<String, String> parameters) {
    ObjectNode format = Reply.JSON.createObjectNode();
    parameters.forEach((key, value) -> format.put(key.replace("formatOptions.", ""), value));
    return format;
  }
}

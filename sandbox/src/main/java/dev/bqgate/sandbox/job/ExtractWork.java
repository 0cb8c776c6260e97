package dev.bqgate.sandbox.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.sandbox.engine.Engine;
import dev.bqgate.sandbox.engine.store.Rows;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.fault.Faults;
import dev.bqgate.sandbox.gcs.ObjectStore;
import dev.bqgate.sandbox.http.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An extract job: it writes a table to Cloud Storage. */
final class ExtractWork implements Work {
  private static final int MAX_URIS = 500;

  private final Engine engine;
  private final Shards shards;
  private final ObjectNode extract;
  private final TableName source;
  private final List<StorageUri> uris;
  private final String location;

  ExtractWork(
      Engine engine,
      ObjectStore objects,
      Faults faults,
      Destinations destinations,
      String project,
      @Nullable String askedLocation,
      ObjectNode extract) {
    this.engine = engine;
    this.shards = new Shards(objects, faults);
    this.extract = extract;
    if (extract.path("destinationUris").isEmpty()) {
      extract.putArray("destinationUris").add(Json.required(extract, "destinationUri"));
    }
    extract.set("destinationUri", extract.at("/destinationUris/0"));
    uris = Json.strings(extract.get("destinationUris")).stream().map(StorageUri::parse).toList();
    if (uris.size() > MAX_URIS
        || (uris.size() > 1 && !uris.stream().allMatch(StorageUri::hasWildcard))) {
      throw ApiException.invalid(
          "An extract takes one URI, or up to " + MAX_URIS + " that each have a wildcard.");
    }
    source = TableReferences.parse(extract.path("sourceTable"), project);
    location = destinations.locationOf(source, askedLocation);
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public void run(Job job) throws IOException {
    Rows rows = engine.read(source);
    List<String> fileCounts = new ArrayList<>();
    for (int i = 0; i < uris.size(); i++) {
      job.checkNotStopped();
      long from = rows.count() * i / uris.size();
      long to = rows.count() * (i + 1) / uris.size();
      fileCounts.add(Long.toString(shards.write(rows, from, to, uris.get(i), extract)));
    }
    job.editStatistics(
        statistics ->
            Json.putList(
                statistics.putObject("extract").put("inputBytes", Long.toString(rows.bytes())),
                "destinationUriFileCounts",
                fileCounts,
                TextNode::valueOf));
  }
}

package dev.bqgate.sandbox.wire;

import static dev.bqgate.sandbox.wire.Clients.SANDBOX;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bqgate.sandbox.http.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The files of one case recorded from real BigQuery, with their placeholders filled in. */
final class RecordedCase {
  /** The bucket that the recorded answers name. */
  static final String BUCKET = "test-webhook-bucket";

  private final Path folder;
  private final Map<String, String> variables = new HashMap<>();

  RecordedCase(Path folder) {
    this.folder = folder;
    // A project of its own, since a case may list datasets.
    String project = "recorded-p" + Integer.toHexString(folder.toString().hashCode());
    variables.putAll(
        Map.of(
            "PROJECT",
            project,
            "DATASET_ID",
            "recorded",
            "DATASET",
            project + ".recorded",
            "GCS_BUCKET",
            BUCKET + "/bqemu-conformance"));
  }

  /** The cases of a suite. Skips the test where the recordings are absent. */
  static List<Path> list(String suite) throws IOException {
    Path folder = Path.of(System.getProperty("bqgate.shared", ""), "recorded", suite);
    assumeTrue(Files.isDirectory(folder), "The recordings are not in " + folder);
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.filter(Files::isDirectory).sorted().toList();
    }
  }

  String name() {
    return folder.getFileName().toString();
  }

  void setUp() throws IOException {
    // The recorder made a dataset only for a case that has a set-up.
    if (Files.exists(folder.resolve("setup.sql"))) {
      SANDBOX.execute(expand("CREATE SCHEMA `${DATASET}`"));
      SANDBOX.execute(text("setup.sql"));
    }
  }

  /** Keeps the values of a reply that the request names, for later placeholders. */
  void capture(JsonNode request, JsonNode reply) {
    request
        .path("capture")
        .forEachEntry(
            (name, path) ->
                variables.put(name, reply.at("/" + path.asText().replace('.', '/')).asText()));
  }

  /**
   * An absent file is an empty object. The recorder was Python, which writes NaN bare and spells
   * one key {@code type_}.
   */
  JsonNode json(String file) throws IOException {
    return Files.exists(folder.resolve(file))
        ? Json.MAPPER
            .reader()
            .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .readTree(text(file).replace("\"type_\"", "\"type\""))
        : Json.object();
  }

  String text(String file) throws IOException {
    return expand(Files.readString(folder.resolve(file)));
  }

  String expand(String template) {
    String text = template;
    for (var variable : variables.entrySet()) {
      text = text.replace("${" + variable.getKey() + "}", variable.getValue());
    }
    return text;
  }
}

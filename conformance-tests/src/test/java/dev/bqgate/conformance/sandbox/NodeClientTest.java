package dev.bqgate.conformance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Checkout;
import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.Shared;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Google's Node.js client, which {@code .ci/run} installs, takes the sandbox for BigQuery. */
class NodeClientTest {
  @Test
  void loadsQueriesAndLists(@TempDir Path folder) throws Exception {
    Path modules = Checkout.root().resolve("conformance-tests/target/node/node_modules");
    if (!Files.isDirectory(modules.resolve("@google-cloud/bigquery"))) {
      throw Checkout.skipped("@google-cloud/bigquery is not in " + modules);
    }
    Path csv =
        Files.writeString(
            folder.resolve("visits.csv"), "id,seen\n1,\n2,2024-01-02 10:00:00.123456\n");

    Child.Outcome outcome;
    try (InputStream script = getClass().getResourceAsStream("node-client.js")) {
      outcome =
          Command.of("node", "-")
              .input(script.readAllBytes())
              .environment("NODE_PATH", modules.toString())
              .environment("METADATA_SERVER_DETECTION", "none")
              .environment("ENDPOINT", Shared.sandbox().httpEndpoint())
              .environment("DATASET", Shared.newDataset())
              .environment("CSV_FILE", csv.toString())
              .run();
    }

    assertThat(outcome.out().lines())
        .as(outcome.err())
        .containsExactly(
            "loaded 2",
            "2 2024-01-02T10:00:00.123456000Z",
            "3 2024-01-03T00:00:00.000Z",
            "tables visits");
  }
}

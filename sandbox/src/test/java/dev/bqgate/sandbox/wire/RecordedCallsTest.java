package dev.bqgate.sandbox.wire;

import static dev.bqgate.sandbox.wire.Clients.SANDBOX;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays calls that were recorded from real BigQuery, and prints how many match. */
class RecordedCallsTest {
  /** The cases that cannot match, and why. Any other difference fails the test. */
  private static final Map<String, String> KNOWN =
      Map.of(
          "load_orc_basic", "ORC is refused",
          "load_orc_nested", "ORC is refused",
          "export_csv_query_job", "the sandbox reports no query plan or slot time");

  @ParameterizedTest
  @ValueSource(strings = {"http", "storage_read", "storage_write"})
  void theSandboxAnswersAsBigQueryDid(String suite) throws IOException {
    Map<String, List<String>> different = new TreeMap<>();
    List<Path> cases = RecordedCase.list(suite);
    SANDBOX.objects().createBucket(RecordedCase.BUCKET);

    for (Path recorded : cases) {
      RecordedCalls recording = new RecordedCalls(new RecordedCase(recorded));
      List<String> differences = new ArrayList<>();
      try {
        differences.addAll(suite.equals("http") ? recording.replayHttp() : recording.replayGrpc());
      } catch (RuntimeException e) {
        differences.add(e.toString());
      }
      if (!differences.isEmpty()) {
        different.put(recorded.getFileName().toString(), differences);
      }
    }

    System.out.printf(
        "recorded/%s: %d of %d match%n", suite, cases.size() - different.size(), cases.size());
    different.forEach(
        (name, differences) ->
            System.out.printf(
                "  %s: %s%n", name, KNOWN.getOrDefault(name, differences.toString())));
    assertThat(different.keySet()).isSubsetOf(KNOWN.keySet());
  }
}

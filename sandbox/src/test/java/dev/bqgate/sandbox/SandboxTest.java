package dev.bqgate.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Scenario;
import dev.bqgate.sandbox.junit.SandboxExtension;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxExtension.class)
class SandboxTest {
  @Test
  void aDataFolderKeepsTablesAndObjects(@TempDir Path folder) {
    long generation;
    try (Sandbox first = Sandbox.start(0, folder)) {
      first.execute("CREATE SCHEMA sales; CREATE TABLE sales.orders AS SELECT 7 AS id");
      first.objects().put(Sandbox.BUCKET, "a/b", new byte[] {1});
      generation = first.objects().put(Sandbox.BUCKET, "a/b", new byte[] {2}).generation();
    }

    try (Sandbox second = Sandbox.start(0, folder)) {
      assertThat(second.query("SELECT id FROM sales.orders")).containsExactly(List.of(7L));
      assertThat(second.objects().read(Sandbox.BUCKET, "a/b")).containsExactly(2);
      assertThat(second.objects().get(Sandbox.BUCKET, "a/b").generation()).isEqualTo(generation);
    }
  }

  @Test
  void aTakenPortIsNamed(Sandbox running) {
    int port = URI.create(running.httpEndpoint()).getPort();

    assertThatThrownBy(() -> Sandbox.start(port, null))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("port " + port);
  }

  @RepeatedTest(2)
  void eachTestGetsItsOwnScenario(Sandbox sandbox, Scenario scenario) throws IOException {
    assertThat(listProjects(sandbox)).isEqualTo(200);
    scenario.always().fail(503, "backendError");

    assertThat(listProjects(sandbox)).isEqualTo(503);
    assertThat(scenario.calls()).containsExactly(Call.PROJECTS_LIST, Call.PROJECTS_LIST);
  }

  private static int listProjects(Sandbox sandbox) throws IOException {
    return ((HttpURLConnection)
            URI.create(sandbox.httpEndpoint() + "/bigquery/v2/projects").toURL().openConnection())
        .getResponseCode();
  }
}

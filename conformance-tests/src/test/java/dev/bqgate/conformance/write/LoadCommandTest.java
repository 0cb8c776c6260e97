package dev.bqgate.conformance.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.option.Settings;
import dev.bqgate.gateway.procedure.Arguments;
import dev.bqgate.gateway.transfer.loading.LoadFiles;
import dev.bqgate.sandbox.fault.Call;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadCommandTest extends WriteFixture {
  @TempDir Path folder;

  @BeforeEach
  void createTable() throws Exception {
    execute("CREATE TABLE $.t (id INT64)");
  }

  @Test
  void loadsAnyPathAndStandardInput() throws Exception {
    Files.writeString(folder.resolve("a.csv"), "id\n1\nx\n");

    Child.Outcome outcome =
        Command.bqgate(
                "load",
                "*.csv",
                "-",
                "--target",
                expand("$.t"),
                "--format",
                "csv",
                "--max-bad-records",
                "1",
                "--allow-jagged-rows",
                "--home",
                "home",
                "--bigquery",
                sandbox.jdbcUrl())
            .directory(folder)
            .input("2\n")
            .run();

    assertThat(outcome.success()).contains("Rows loaded: 2. Rejected: 1. Files: 2.");
    assertThat(outcome.err()).contains("rejected: ", "a.csv, line 3");
    assertThat(rows()).containsExactly("1", "2");
  }

  @Test
  @Tag("heavy")
  void worksBesideARunningGateway() throws Exception {
    Files.writeString(folder.resolve("my [1].csv"), "id\n1\n2,3\n");

    Child.Outcome outcome =
        Command.bqgate(
                "load",
                "my [1].csv",
                "--target",
                expand("$.t"),
                "--max-bad-records",
                "1",
                "--home",
                gateway().home().directory().toString())
            .directory(folder)
            .run();

    assertThat(outcome.success()).contains("Rows loaded: 1.");
    assertThat(outcome.err()).contains("rejected: my [1].csv, line 3");
    assertThat(gateway().home().files()).isDirectoryNotContaining("glob:**/.load-*");
  }

  @ParameterizedTest
  @CsvSource({"twin.csv, twin.csv", "tw*.csv, tw*.csv", "-, Standard input"})
  @Tag("heavy")
  void aRemoteGatewayNeverLoadsItsOwnFileForALocalOne(String source, String shown)
      throws Exception {
    Files.writeString(folder.resolve("twin.csv"), "id\n1\n");
    Files.writeString(gateway().home().files().resolve("twin.csv"), "id\n2\n");

    Child.Outcome outcome =
        Command.bqgate("load", source, "--target", expand("$.t"), "--url", gateway().url())
            .directory(folder)
            .run();

    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).contains(shown + " is on this machine");
    assertThat(rows()).isEmpty();
  }

  @Test
  void aQuietStreamsBatchIsSentWhenItsPeriodIsOver() throws Exception {
    PipedOutputStream producer = new PipedOutputStream();
    Arguments arguments =
        Arguments.of(
            LoadFiles.local(new PipedInputStream(producer)),
            Map.of("source", "-", "target", expand("$.t"), "period", "10ms"));
    FutureTask<Object> load =
        new FutureTask<>(
            () ->
                gateway()
                    .gateway()
                    .callAsOwner(arguments, Settings.parse(sandbox.jdbcUrl()), new Cancellation()));
    new Thread(load).start();

    try (producer) {
      producer.write("{\"id\": 1}\n{\"id\":".getBytes(UTF_8));
      producer.flush();
      scenario.await(Call.TABLES_DELETE);
      assertThat(rows()).containsExactly("1");
      producer.write(" 2}\n".getBytes(UTF_8));
    }

    load.get();
    assertThat(rows()).containsExactly("1", "2");
  }
}

package dev.bqgate.conformance.importing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.Scratch;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.driver.option.Settings;
import dev.bqgate.gateway.Gateway;
import dev.bqgate.gateway.transfer.importing.ImportFile;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Gate;
import dev.bqgate.sandbox.fault.Limit;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code bqgate run} and {@code bqgate preview}, as real processes where that matters. */
class YamlTest extends ImportFixture {
  private static final String TABLE = "in: {type: bigquery, dataset: imports, table: $name}\n";
  private static final String OUT = "out: {connection: db, table: $name}\n";

  private final List<String> tokenRequests = new CopyOnWriteArrayList<>();
  private final Path home = Scratch.folder();
  private HttpServer tokens;

  YamlTest() {
    super(Database.H2);
  }

  @BeforeEach
  void prepare() throws IOException {
    bigQuery("CREATE TABLE $source AS SELECT 1 AS id, 'Zoë' AS first_name");
    tokens = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    tokens.createContext(
        "/token",
        exchange -> {
          tokenRequests.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          byte[] reply =
              "{\"access_token\": \"from-the-file\", \"expires_in\": 3600}".getBytes(UTF_8);
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, reply.length);
          exchange.getResponseBody().write(reply);
          exchange.close();
        });
    tokens.start();
  }

  @AfterEach
  void stopTokenServer() {
    tokens.stop(0);
  }

  private String tokenUrl() {
    return "http://127.0.0.1:" + tokens.getAddress().getPort() + "/token";
  }

  private Path file(String yaml) throws IOException {
    return Files.writeString(home.resolve("config.yml"), yaml.replace("$name", name));
  }

  private Command bqgate(String command, String yaml, String... more) throws IOException {
    String bigQuery =
        sandbox
            .jdbcUrl()
            .replace("EndpointOverrides=", "EndpointOverrides=OAUTH2=" + tokenUrl() + ",");
    List<String> words =
        new ArrayList<>(
            List.of(
                command, file(yaml).toString(), "--home", home.toString(), "--bigquery", bigQuery));
    words.addAll(List.of(more));
    return Command.bqgate(words.toArray(String[]::new));
  }

  @Test
  void runsATableImportWithTheFilesServiceAccountKey() throws Exception {
    KeyPairGenerator rsa = KeyPairGenerator.getInstance("RSA");
    rsa.initialize(2048);
    String key =
        Base64.getEncoder().encodeToString(rsa.generateKeyPair().getPrivate().getEncoded());
    String yaml =
        """
        in:
          type: bigquery
          project_id: sandbox
          auth_method: json_key
          json_keyfile:
            content: |
              {
                "type": "service_account", "project_id": "sandbox", "private_key_id": "1",
                "client_id": "1", "client_email": "importer@sandbox.iam.gserviceaccount.com",
                "private_key": "-----BEGIN PRIVATE KEY-----\\n%s\\n-----END PRIVATE KEY-----\\n",
                "token_uri": "%s"
              }
          import_type: table
          dataset: imports
          table: $name
          incremental: true
          incremental_columns: [id]
          export_to_gcs: true
          temp_dataset: imports
          temp_table: temp_table
          gcs_bucket: sandbox
          gcs_path_prefix: connector/result-
        filters:
        - type: add_time
          from_value:
            mode: upload_time
          to_column:
            name: time
        out:
          connection: local
          table: people
          mode: append
        """
            .formatted(key, tokenUrl());

    assertThat(bqgate("run", yaml, "--format", "json").run().success())
        .contains("\"rows_written\":1");

    assertThat(tokenRequests).singleElement().asString().contains("jwt-bearer");
    assertThat(scenario.requests(Call.JOBS_INSERT).get(0).headers())
        .containsEntry("authorization", "Bearer from-the-file");
    try (Connection local = DriverManager.getConnection(Shared.embeddedUrl(home))) {
      assertThat(Sql.row(local, "SELECT * FROM local.people"))
          .containsKey("time")
          .containsEntry("first_name", "Zoë");
      assertThat(Sql.row(local, "SELECT * FROM bqgate.runs").toString()).doesNotContain(key);
    }
  }

  @Test
  @Tag("heavy")
  void previewsAQueryWithTheFilesRefreshTokenAndWarnsOfItsOut() throws Exception {
    String yaml =
        """
        in:
          type: bigquery
          project_id: sandbox
          auth_method: oauth2
          client_id: 000000000000-x.apps.googleusercontent.com
          client_secret: ${SECRET}
          refresh_token: zzz
          import_type: query
          query: |-
            SELECT id, first_name
            FROM imports.$name
            WHERE first_name = "Zoë"
          query_option:
            use_legacy_sql: false
            use_query_cache: true
          location: US
        out:
          type: td
        """;
    Child.Outcome outcome =
        bqgate("preview", yaml, "--format", "csv").environment("SECRET", "yyy").run();

    assertThat(outcome.success().lines()).containsExactly("id,first_name", "1,Zoë");
    assertThat(outcome.err()).contains("out.type is td");
    assertThat(tokenRequests)
        .singleElement()
        .asString()
        .contains("refresh_token=zzz", "client_secret=yyy");
  }

  @Test
  @Tag("heavy")
  void showsProgressAndCancelsOnASignal() throws Exception {
    bigQuery("INSERT $source VALUES (2, 'b')");
    scenario.limit(Limit.ROWS_PER_MESSAGE, 1);
    Gate gate = scenario.once(Call.READ_ROWS).holdStream(1);
    String yaml = TABLE + "out: {connection: local, table: people}";
    try (Child run = bqgate("run", yaml, "--progress").start()) {
      gate.awaitArrival();
      Path err = run.outFile().resolveSibling("err");
      Awaitility.await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> Files.readString(err).contains("local.people: reading, 1 rows read"));
      run.signal("TERM");
      assertThat(run.await().exitCode()).isNotZero();
    }
    try (Connection local = DriverManager.getConnection(Shared.embeddedUrl(home))) {
      assertThat(Sql.value(local, "SELECT status FROM bqgate.runs")).isEqualTo("cancelled");
    }
  }

  @Test
  @Tag("heavy")
  void whatAKilledRunLeavesIsRemovedWhenTheGatewayNextStarts() throws Exception {
    Gate gate = scenario.once(Call.OBJECTS_DOWNLOAD).hold();
    String yaml =
        """
        in: {query: 'SELECT * FROM imports.$name', export_to_gcs: true, gcs_bucket: sandbox,
             gcs_path_prefix: connector/, temp_dataset: imports, temp_table: temp}
        out: {connection: local, table: people}""";
    try (Child unused = bqgate("run", yaml).start()) {
      gate.awaitArrival();
    }
    assertThat(sandbox.objects().list("sandbox", "connector/")).isNotEmpty();

    try (Gateway unused = Gateway.open(home, Settings.parse(sandbox.jdbcUrl()))) {
      Awaitility.await()
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(SourcesTest::assertNothingTemporary);
    }
    try (Connection local = DriverManager.getConnection(Shared.embeddedUrl(home))) {
      assertThat(Sql.value(local, "SELECT status FROM bqgate.runs")).isEqualTo("failed");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFF" + TABLE + OUT,
        "---\r\n" + OUT + "\r\n# note\r\n" + TABLE + "filters:\r\n"
      })
  void aFileMeansTheSameHoweverItIsSaved(String yaml) throws Exception {
    var plain = ImportFile.read(file(TABLE + OUT), Map.of()).run();
    assertThat(ImportFile.read(file(yaml), Map.of()).run()).isEqualTo(plain);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          in: {dataset: a, table: b}                           | out: {type: td}                  | does not write to Treasure Data
          in: {dataset: a, table: b}                           | out: {table: t}                  | out.connection is required
          in: {dataset: a, tabel: b}                           | out: {connection: db, table: t}  | line 1: in.tabel is not a setting
          in: {type: mysql}                                    | out: {connection: db, table: t}  | must be bigquery
          in: {dataset: a, table: b, incremental_columns: [x]} | out: {connection: db, table: t}  | needs incremental: true
          in: {dataset: a, table: b, query: SELECT 1}          | out: {connection: db, table: t}  | import_type is required
          in: {dataset: a, table: b}                           | filters: [{type: rename}]        | must be add_time
          """)
  void aMistakeNamesItsKey(String first, String second, String message) {
    assertThatThrownBy(() -> ImportFile.read(file(first + "\n" + second), Map.of()).run())
        .hasMessageContaining(message);
  }
}

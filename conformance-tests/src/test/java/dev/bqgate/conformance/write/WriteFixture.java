package dev.bqgate.conformance.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.conformance.support.TestGateway;
import dev.bqgate.gateway.Gateway;
import dev.bqgate.gateway.access.Caller;
import dev.bqgate.gateway.access.Login;
import dev.bqgate.sandbox.Sandbox;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Scenario;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * A dataset of the test's own, which {@code $} followed by a dot stands for in SQL, and a table of
 * its own in {@code local}, which {@code $source} stands for. No test may leave staging behind.
 */
abstract class WriteFixture {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  final Sandbox sandbox = Shared.sandbox();
  String dataset;
  Connection connection;
  Scenario scenario;

  TestGateway gateway() {
    return Shared.gateway();
  }

  @BeforeEach
  void connect() throws Exception {
    dataset = Shared.newDataset();
    connection = gateway().connect();
    scenario = sandbox.scenario();
  }

  @AfterEach
  void leavesNoStaging() throws Exception {
    scenario.close();
    connection.close();
    assertThat(rest("GET", "/tables", "").findValuesAsText("tableId"))
        .noneMatch(name -> name.startsWith("_bqgate"));
  }

  String expand(String sql) {
    return sql.replace("$source", "local." + dataset)
        .replace("$.", dataset + ".")
        .replace("$/", dataset + "/");
  }

  void execute(String... statements) throws SQLException {
    for (String statement : statements) {
      Sql.execute(connection, expand(statement));
    }
  }

  /** Runs statements in H2's own SQL, on which the test's table is {@code $source} too. */
  void local(String... statements) throws Exception {
    Gateway open = gateway().gateway();
    Caller owner = open.services().callers().of(Login.owner("test"), open.settings(), List.of());
    try (Connection h2 = owner.database("local").connect()) {
      for (String statement : statements) {
        Sql.execute(h2, statement.replace("$source", dataset));
      }
    }
  }

  Map<String, String> call(String procedure, String arguments, Object... parameters)
      throws SQLException {
    return Sql.row(
        connection, expand("CALL bqgate." + procedure + "(" + arguments + ")"), parameters);
  }

  AbstractThrowableAssert<?, ? extends Throwable> assertFails(String procedure, String arguments) {
    return assertThatThrownBy(() -> call(procedure, arguments)).isInstanceOf(SQLException.class);
  }

  /** The rows of the table {@code t}, sorted as text, each with bars between its cells. */
  List<String> rows() throws SQLException {
    return rows("SELECT * FROM $.t");
  }

  List<String> rows(String query) throws SQLException {
    return Sql.rows(connection, expand(query)).stream()
        .map(row -> String.join("|", row))
        .sorted()
        .toList();
  }

  /** Each column of {@code t} as its name and its type. */
  List<String> columns() throws Exception {
    return table()
        .at("/schema/fields")
        .valueStream()
        .map(field -> field.get("name").asText() + " " + field.get("type").asText())
        .toList();
  }

  JsonNode table() throws Exception {
    return rest("GET", "/tables/t", "");
  }

  /** The configurations of the jobs of one kind that were sent, such as {@code load}. */
  List<JsonNode> jobs(String kind) {
    return scenario.requests(Call.JOBS_INSERT, Call.JOBS_UPLOAD).stream()
        .map(request -> request.json().at("/configuration/" + kind))
        .filter(job -> !job.isMissingNode())
        .toList();
  }

  /** Calls BigQuery's API on a path below the dataset. */
  JsonNode rest(String method, String path, String body) throws IOException, InterruptedException {
    return api(method, "/datasets/" + dataset + path, body);
  }

  /** Calls BigQuery's API on a path below the project. */
  JsonNode api(String method, String path, String body) throws IOException, InterruptedException {
    URI uri = URI.create(sandbox.httpEndpoint() + "/bigquery/v2/projects/sandbox" + path);
    HttpRequest request =
        HttpRequest.newBuilder(uri)
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return new ObjectMapper().readTree(response.body());
  }

  /** The names of the objects in the test's own folder, which {@code $/} stands for. */
  List<String> objects() {
    return sandbox.objects().list(Sandbox.BUCKET, dataset + "/").stream()
        .map(object -> object.name().substring(dataset.length() + 1))
        .toList();
  }

  void putObject(String name, String content) {
    sandbox.objects().put(Sandbox.BUCKET, dataset + "/" + name, content.getBytes(UTF_8));
  }
}

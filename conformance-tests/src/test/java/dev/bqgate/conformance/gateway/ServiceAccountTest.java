package dev.bqgate.conformance.gateway;

import static dev.bqgate.conformance.gateway.TeamGateway.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.sandbox.Sandbox;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Request;
import dev.bqgate.sandbox.fault.Scenario;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A user who is mapped to a service account reaches BigQuery as nobody else. */
class ServiceAccountTest {
  private static final String ACCOUNT = "ana@sandbox.iam.gserviceaccount.com";

  private static Sandbox sandbox;
  private static HttpServer iam;
  private static TeamGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    sandbox = Shared.sandbox();
    sandbox.execute("CREATE SCHEMA mapped; CREATE TABLE mapped.t AS SELECT 1 AS n");
    iam = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    iam.createContext("/", ServiceAccountTest::issueToken);
    iam.start();
    String bigQuery =
        sandbox
            .jdbcUrl()
            .replace(
                "BIGQUERY=", "IAM=http://127.0.0.1:" + iam.getAddress().getPort() + ",BIGQUERY=");
    gateway =
        new TeamGateway(bigQuery, TeamGateway.configured(""), 0)
            .withUser("ana", Map.of("role", "writer", "service_account", ACCOUNT))
            .withUser("bo", "writer");
  }

  @AfterAll
  static void stop() throws SQLException {
    gateway.close();
    iam.stop(0);
  }

  /** The token is the name of the account that it was asked for. */
  private static void issueToken(HttpExchange exchange) throws IOException {
    String account = exchange.getRequestURI().getPath().replaceAll(".*/|:generateAccessToken", "");
    byte[] reply =
        "{\"accessToken\":\"%s\",\"expireTime\":\"2999-01-01T00:00:00Z\"}"
            .formatted(account)
            .getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(200, reply.length);
    exchange.getResponseBody().write(reply);
    exchange.close();
  }

  private static String token(Request request) {
    return request.headers().get("authorization");
  }

  @ParameterizedTest
  @EnumSource(names = {"DRIVER", "AVATICA_PROTOBUF"})
  void everyKindOfCallCarriesTheUsersToken(Client client) throws SQLException {
    try (Scenario scenario = sandbox.scenario();
        Connection ana = gateway.connect(client, "ana");
        Connection ansi = gateway.connect(client, "ana", "QueryDialect", "ANSI");
        Connection bo = gateway.connect(client, "bo")) {
      Sql.rows(bo, "SELECT n FROM mapped.t");
      assertThat(token(scenario.requests(Call.JOBS_QUERY).get(0))).doesNotContain(ACCOUNT);
      scenario.clearLog();

      Sql.rows(ana, "SELECT n FROM mapped.t");
      Sql.rows(ana, "CALL bqgate.import_table('mapped.t', 'local.t', mode => 'replace')");
      Sql.rows(ana, "CALL bqgate.export_table(source => 'local.t', target => 'mapped.copy')");
      Sql.rows(ansi, "SELECT a.n FROM mapped.t a JOIN local.t b ON a.n = b.n");
      ana.getMetaData().getColumns(null, "mapped", "%", null);

      assertThat(scenario.calls()).contains(Call.READ_ROWS, Call.JOBS_UPLOAD, Call.TABLES_LIST);
      assertThat(scenario.requests(Call.values()))
          .filteredOn(request -> request.call() != Call.JOB_RUN)
          .allSatisfy(request -> assertThat(token(request)).isEqualTo("Bearer " + ACCOUNT));
    }
  }

  @Test
  void aProcedureImpersonatesOnlyAccountsThatTheConfigurationLists() throws SQLException {
    String call =
        "CALL bqgate.transfer(source => 'gs://sandbox/*.csv', target => 'mapped.t',"
            + " service_account_name => ?)";
    try (Connection bo = gateway.connect(Client.DRIVER, "bo")) {
      assertFails(() -> Sql.rows(bo, call, ACCOUNT), "42501", "service_accounts");
    }
  }
}

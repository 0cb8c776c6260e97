package dev.bqgate.driver.bigquery.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpServer;
import dev.bqgate.driver.BqgateDriver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A reply with status 200 lists errors and warnings alike, which the sandbox never does. */
class ReplyErrorsTest {
  private static final String ERROR = "{'reason':'invalidQuery','message':'Take note'}";
  private static final String JOB = "'jobReference':{'projectId':'p','jobId':'j','location':'US'}";
  private static final String DELETE = "DELETE FROM d.t WHERE TRUE";

  private HttpServer server;

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void anErrorThatEndedTheJobFailsTheStatement() throws Exception {
    try (Connection connection = connect("{'state':'DONE','errorResult':" + ERROR + "}")) {
      assertThatThrownBy(() -> connection.createStatement().executeUpdate(DELETE))
          .hasMessageContaining("Take note [reason: invalidQuery, job: j]");
    }
  }

  @Test
  void anyOtherIsAWarning() throws Exception {
    try (Connection connection = connect("{'state':'DONE'}");
        Statement statement = connection.createStatement()) {
      assertThat(statement.executeUpdate(DELETE)).isEqualTo(2);
      assertThat(statement.getWarnings().getMessage()).isEqualTo("Take note");
    }
  }

  private Connection connect(String jobStatus) throws IOException, SQLException {
    server = HttpServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
    answer(
        "queries",
        "{" + JOB + ",'jobComplete':true,'numDmlAffectedRows':'2','errors':[" + ERROR + "]}");
    answer("jobs/j", "{" + JOB + ",'statistics':{},'status':" + jobStatus + "}");
    server.start();
    String url = "jdbc:bigquery://http://127.0.0.1:" + server.getAddress().getPort();
    return new BqgateDriver().connect(url + ";ProjectId=p", new Properties());
  }

  private void answer(String path, String json) {
    byte[] body = json.replace('\'', '"').getBytes(UTF_8);
    server.createContext(
        "/bigquery/v2/projects/p/" + path,
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
  }
}

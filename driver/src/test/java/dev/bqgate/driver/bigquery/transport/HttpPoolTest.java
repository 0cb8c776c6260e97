package dev.bqgate.driver.bigquery.transport;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.http.HttpResponse;
import org.apache.http.HttpVersion;
import org.apache.http.message.BasicHttpResponse;
import org.apache.http.protocol.BasicHttpContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpPoolTest {
  @ParameterizedTest
  @CsvSource({"max=100, 180000", "timeout=45, 45000", "timeout=3600, 180000"})
  void aSocketIsGivenUpBeforeAFirewallForgetsIt(String keepAlive, long millis) {
    HttpResponse reply = new BasicHttpResponse(HttpVersion.HTTP_1_1, 200, "OK");
    reply.setHeader("Keep-Alive", keepAlive);

    assertThat(HttpPool.idleMillis(reply, new BasicHttpContext())).isEqualTo(millis);
  }
}

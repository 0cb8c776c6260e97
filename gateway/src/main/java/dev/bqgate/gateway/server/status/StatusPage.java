package dev.bqgate.gateway.server.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.Gateway;
import dev.bqgate.gateway.server.http.Endpoint;
import dev.bqgate.gateway.server.http.Exchange;
import dev.bqgate.gateway.server.http.Logins;
import java.io.IOException;
import java.sql.SQLException;

/** Serves the status page to anyone who can log in. It has no script and loads nothing. */
public record StatusPage(Gateway gateway, Logins logins) implements Endpoint {
  @Override
  public void serve(Exchange exchange) throws IOException {
    try {
      Html body = new StatusReport(gateway, logins.user(logins.basic(exchange))).render();
      String frame = Resources.toString(StatusPage.class.getResource("page.html"), UTF_8);
      exchange.setHeader(
          "Content-Security-Policy",
          "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'");
      exchange.reply(
          200,
          "text/html; charset=utf-8",
          frame.replace("<!-- report -->", body.toString()).getBytes(UTF_8));
    } catch (SQLException e) {
      if (SqlState.INVALID_CREDENTIALS.matches(e)) {
        Logins.challenge(exchange, String.valueOf(e.getMessage()));
      } else {
        exchange.replyText(500, "The status cannot be read: " + e.getMessage());
      }
    }
  }
}

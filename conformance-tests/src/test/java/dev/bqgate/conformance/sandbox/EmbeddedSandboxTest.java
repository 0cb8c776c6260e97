package dev.bqgate.conformance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.sandbox.Sandbox;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Scenario;
import dev.bqgate.sandbox.junit.SandboxExtension;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The sandbox as a user's own tests meet it. */
@ExtendWith(SandboxExtension.class)
class EmbeddedSandboxTest {
  /** The example in docs/sandbox.md. */
  @Test
  void anInsertSurvivesALostReply(Sandbox sandbox, Scenario scenario) throws SQLException {
    sandbox.execute("CREATE SCHEMA shop; CREATE TABLE shop.orders (id INT64)");
    scenario.once(Call.JOBS_QUERY, Call.JOBS_INSERT).loseReply();

    try (Connection connection = DriverManager.getConnection(sandbox.jdbcUrl())) {
      connection.createStatement().executeUpdate("INSERT shop.orders VALUES (1)");
    }

    assertThat(sandbox.query("SELECT id FROM shop.orders")).containsExactly(List.of(1L));
    assertThat(scenario.faultsInjected()).isOne();
  }

  @Test
  void aLargeResultArrivesInAJvmWithNoFlags() throws Exception {
    Child.Outcome outcome = Command.java(List.of(), CountRows.class.getName()).run();

    assertThat(outcome.out().strip()).as(outcome.err()).isEqualTo("300000");
  }

  /** Arrow is out of reach here, so the driver has to fall back to pages. */
  static final class CountRows {
    public static void main(String[] arguments) throws SQLException {
      try (Sandbox sandbox = Sandbox.start();
          Connection connection = DriverManager.getConnection(sandbox.jdbcUrl());
          ResultSet rows =
              connection
                  .createStatement()
                  .executeQuery("SELECT * FROM UNNEST(GENERATE_ARRAY(1, 300000))")) {
        long count = 0;
        while (rows.next()) {
          count++;
        }
        System.out.println(count);
      }
    }
  }
}

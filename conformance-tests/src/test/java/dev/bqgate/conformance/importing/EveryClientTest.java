package dev.bqgate.conformance.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.conformance.support.TestGateway;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An incremental import into {@code local}, called and read through each kind of client. */
class EveryClientTest {

  private static Connection connect(String client) throws SQLException {
    if (client.equals("remote") || client.equals("embedded")) {
      return Access.valueOf(client.toUpperCase(Locale.ROOT)).connect();
    }
    TestGateway gateway = Shared.gateway();
    String url = gateway.avaticaUrl().replace("protobuf", client);
    return DriverManager.getConnection(url, "admin", gateway.password());
  }

  @ParameterizedTest
  @ValueSource(strings = {"remote", "embedded", "protobuf", "json"})
  void aTieArrivesOnceAndTheWatermarkKeepsItsMicroseconds(String client) throws SQLException {
    String dataset = Shared.newDataset();
    String target = "local." + dataset;
    String call = "CALL bqgate.import_table(?, ?, incremental_columns => 'updated')";
    String row = " SELECT %d AS id, TIMESTAMP '2026-07-01 08:00:00.722431+00' AS updated";
    Shared.sandbox().execute("CREATE TABLE " + dataset + ".t AS" + row.formatted(2));

    try (Connection connection = connect(client)) {
      assertThat(Sql.row(connection, call, dataset + ".t", target))
          .containsEntry("rows_written", "1");
      assertThat(Sql.row(connection, call, dataset + ".t", target))
          .containsEntry("rows_written", "0");
      Shared.sandbox().execute("INSERT " + dataset + ".t" + row.formatted(1));
      assertThat(Sql.row(connection, call, dataset + ".t", target))
          .containsEntry("rows_written", "1");

      assertThat(Sql.column(connection, "SELECT id FROM " + target + " ORDER BY id"))
          .containsExactly("1", "2");
      assertThat(
              Sql.value(
                  connection, "SELECT watermark FROM bqgate.watermarks WHERE target = ?", target))
          .isEqualTo("2026-07-01 08:00:00.722431");
    }
  }

  @Test
  void noArgumentOfAPreviewAddsAStatement() throws SQLException {
    String table = Shared.newDataset() + ".t";
    Shared.sandbox().execute("CREATE TABLE " + table + " AS SELECT 1 AS id");
    String smuggled = "TRUE); DELETE " + table + " WHERE (TRUE";
    try (Connection connection = connect("remote")) {
      assertThatThrownBy(
              () -> Sql.rows(connection, "CALL bqgate.preview(?, where => ?)", table, smuggled))
          .hasMessageContaining("one SELECT");
    }
    assertThat(Shared.sandbox().query("SELECT * FROM " + table)).hasSize(1);
  }
}

package dev.bqgate.conformance.volume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.conformance.support.TestGateway;
import dev.bqgate.conformance.support.Tpch;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.ValueText;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Scenario;
import io.trino.tpch.TpchTable;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** TPC-H's largest table, from the sandbox through a gateway to a client and into H2. */
@Tag("heavy")
class LineitemTest {
  private static final double SCALE = 0.085;

  /** Independent of the rows' order. */
  private record Checksum(long rows, long sum) {
    Checksum plus(List<String> cells) {
      return new Checksum(
          rows + 1,
          sum + Hashing.murmur3_128().hashString(String.join("|", cells), UTF_8).asLong());
    }
  }

  @Test
  void everyRowArrivesOnceOverSeveralStreams() throws SQLException {
    String dataset = Shared.newDataset();
    String table = dataset + ".lineitem";
    List<Field> fields = Tpch.fields(TpchTable.LINE_ITEM);
    Shared.sandbox().createTable(table, fields);
    Shared.sandbox().insertRows(table, Tpch.rows(TpchTable.LINE_ITEM, SCALE));
    Checksum source = new Checksum(0, 0);
    for (List<Object> row : Tpch.rows(TpchTable.LINE_ITEM, SCALE)) {
      source =
          source.plus(
              IntStream.range(0, row.size())
                  .mapToObj(i -> ValueText.format(fields.get(i).type(), row.get(i)))
                  .toList());
    }
    assertThat(source.rows()).isGreaterThan(500_000);

    try (TestGateway gateway = TestGateway.start("");
        Connection client = gateway.connect();
        Scenario scenario = Shared.sandbox().scenario()) {
      assertThat(checksum(client, table)).isEqualTo(source);
      assertThat(scenario.requests(Call.READ_ROWS)).hasSizeGreaterThan(1);

      scenario.clearLog();
      Sql.row(client, "CALL bqgate.import_table(?, 'local.lineitem')", table);
      assertThat(scenario.requests(Call.READ_ROWS)).hasSizeGreaterThan(1);
      assertThat(checksum(client, "local.lineitem")).isEqualTo(source);
    } finally {
      Shared.sandbox().execute("DROP TABLE " + table);
    }
  }

  private static Checksum checksum(Connection client, String table) throws SQLException {
    Checksum checksum = new Checksum(0, 0);
    try (Statement statement = client.createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM " + table)) {
      String[] cells = new String[rows.getMetaData().getColumnCount()];
      while (rows.next()) {
        for (int i = 0; i < cells.length; i++) {
          cells[i] = rows.getString(i + 1);
        }
        checksum = checksum.plus(Arrays.asList(cells));
      }
    }
    return checksum;
  }
}

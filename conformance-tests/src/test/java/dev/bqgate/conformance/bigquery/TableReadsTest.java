package dev.bqgate.conformance.bigquery;

import static dev.bqgate.sandbox.fault.Call.READ_ROWS;
import static dev.bqgate.sandbox.fault.Call.TABLEDATA_LIST;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.services.bigquery.model.Table;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.driver.bigquery.BigQueryClient;
import dev.bqgate.driver.bigquery.read.Selection;
import dev.bqgate.driver.option.Settings;
import dev.bqgate.sandbox.fault.Limit;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The reads without a query, which the gateway's procedures stand on. */
class TableReadsTest extends ScenarioTest {
  private final Cancellation never = new Cancellation();
  private BigQueryClient client;
  private Table table;

  @BeforeEach
  void createTable() throws SQLException {
    given(
        "CREATE TABLE $.t AS SELECT id, 'x' AS a, 'y' AS b FROM UNNEST(GENERATE_ARRAY(1, 100)) AS id");
    client = BigQueryClient.open(Settings.parse(sandbox.jdbcUrl()));
    table = client.tables().get(new TableName("sandbox", dataset, "t"), never);
    scenario.limit(Limit.ROWS_PER_MESSAGE, 10);
  }

  @AfterEach
  void closeClient() {
    client.close();
  }

  @Test
  void aSelectionArrivesInTheTablesOrderWithNoJob() throws SQLException {
    BatchStream rows =
        client
            .tables()
            .read(table, new Selection(List.of("B", "id"), "id > 98", null), never)
            .rows();
    assertThat(rows.fields()).map(Field::name).containsExactly("id", "b");
    assertThat(ids(rows)).containsExactlyInAnyOrder(99L, 100L);
    assertThat(
            ids(
                client
                    .tables()
                    .read(table, new Selection(List.of(), "id < 0", null), never)
                    .rows()))
        .isEmpty();
    assertThat(scenario.queries()).isEmpty();
  }

  @Test
  void aStreamThatEndsEarlyIsReadOnSinceNoCountWouldShowIt() throws SQLException {
    scenario.times(2, READ_ROWS).endEarly(30);
    assertThat(ids(client.tables().read(table, Selection.ALL, never).rows()))
        .hasSize(100)
        .doesNotHaveDuplicates();
    assertThat(scenario.faultsInjected()).isEqualTo(2);
  }

  @Test
  void theFreeReadStopsAtItsLimit() throws SQLException {
    scenario.always(TABLEDATA_LIST).shortPages(10);
    assertThat(ids(client.tables().list(table, List.of("id"), 25, never)))
        .hasSize(25)
        .doesNotHaveDuplicates();
    assertThat(scenario.requests(TABLEDATA_LIST)).hasSize(3);
  }

  private static List<Long> ids(BatchStream rows) throws SQLException {
    List<Long> ids = new ArrayList<>();
    try (rows) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        for (int row = 0; row < batch.rowCount(); row++) {
          ids.add(batch.column(0).getLong(row));
        }
      }
    }
    return ids;
  }
}

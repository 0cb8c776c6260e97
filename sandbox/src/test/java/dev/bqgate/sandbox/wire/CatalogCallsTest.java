package dev.bqgate.sandbox.wire;

import static dev.bqgate.sandbox.wire.Clients.BIGQUERY;
import static dev.bqgate.sandbox.wire.Clients.PROJECT;
import static dev.bqgate.sandbox.wire.Clients.SANDBOX;
import static dev.bqgate.sandbox.wire.Clients.get;
import static dev.bqgate.sandbox.wire.Clients.newDataset;
import static dev.bqgate.sandbox.wire.Clients.query;
import static dev.bqgate.sandbox.wire.Clients.reason;
import static dev.bqgate.sandbox.wire.Clients.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.BigQuery.DatasetDeleteOption;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.DatasetInfo;
import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.InsertAllRequest;
import com.google.cloud.bigquery.InsertAllResponse;
import com.google.cloud.bigquery.RoutineId;
import com.google.cloud.bigquery.Schema;
import com.google.cloud.bigquery.StandardSQLTypeName;
import com.google.cloud.bigquery.StandardTableDefinition;
import com.google.cloud.bigquery.Table;
import com.google.cloud.bigquery.TableId;
import com.google.cloud.bigquery.TableInfo;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Scenario;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CatalogCallsTest {
  private static final Field ID = Field.of("id", StandardSQLTypeName.INT64);

  private final String dataset = newDataset();
  private final TableId table = TableId.of(dataset, "t");

  @Test
  void createsChangesAndDeletesADataset() {
    String name = dataset + "_tokyo";
    var created =
        BIGQUERY.create(
            DatasetInfo.newBuilder(name)
                .setLocation("asia-northeast1")
                .setLabels(Map.of("a", "1"))
                .build());
    BIGQUERY.update(created.toBuilder().setDescription("sales").build());
    BIGQUERY.create(TableInfo.of(TableId.of(name, "t"), StandardTableDefinition.of(Schema.of(ID))));

    var read = BIGQUERY.getDataset(name);
    assertThat(List.of(read.getLocation(), read.getDescription(), read.getLabels()))
        .containsExactly("asia-northeast1", "sales", Map.of("a", "1"));
    assertThatThrownBy(() -> BIGQUERY.create(DatasetInfo.of(name)))
        .isInstanceOfSatisfying(
            BigQueryException.class, e -> assertThat(e.getCode()).isEqualTo(409));
    assertThatThrownBy(() -> BIGQUERY.delete(name))
        .isInstanceOfSatisfying(
            BigQueryException.class, e -> assertThat(e.getReason()).isEqualTo("resourceInUse"));
    assertThat(BIGQUERY.delete(name, DatasetDeleteOption.deleteContents())).isTrue();
    assertThat(BIGQUERY.getDataset(name)).isNull();
    assertThat(get("/bigquery/v2/projects?maxResults=10000").findValuesAsText("id"))
        .contains("sandbox");
  }

  @Test
  void patchAddsAColumnAndHonoursTheEtag() {
    Table created = BIGQUERY.create(TableInfo.of(table, StandardTableDefinition.of(Schema.of(ID))));
    SANDBOX.execute("INSERT " + dataset + ".t VALUES (1)");
    Schema wider = Schema.of(ID, Field.of("note", StandardSQLTypeName.STRING));
    BIGQUERY.update(created.toBuilder().setDefinition(StandardTableDefinition.of(wider)).build());

    assertThat(SANDBOX.query("SELECT id, note IS NULL FROM " + dataset + ".t"))
        .containsExactly(List.of(1L, true));
    String path = PROJECT + "/datasets/" + dataset + "/tables/t";
    assertThat(
            send("PATCH", path, "{\"description\":\"x\"}", "If-Match", created.getEtag())
                .statusCode())
        .isEqualTo(412);
    assertThat(
            send("PATCH", path, "{\"schema\":{\"fields\":[{\"name\":\"id\",\"type\":\"DATE\"}]}}")
                .statusCode())
        .isEqualTo(400);
  }

  @Test
  void listsInPages() {
    List.of("c", "a", "e", "b", "d")
        .forEach(name -> SANDBOX.execute("CREATE TABLE " + dataset + "." + name + " (id INT64)"));
    try (Scenario scenario = SANDBOX.scenario()) {
      scenario.always(Call.TABLES_LIST).shortPages(2);

      assertThat(BIGQUERY.listTables(dataset).iterateAll())
          .extracting(listed -> listed.getTableId().getTable())
          .containsExactly("a", "b", "c", "d", "e");
      assertThat(scenario.requests()).hasSize(3);
    }
    assertThat(reason(get(PROJECT + "/datasets/" + dataset + "/tables?pageToken=3")))
        .isEqualTo("invalid");
  }

  @Test
  void describesRoutinesAndKeys() {
    SANDBOX.execute(
        "CREATE FUNCTION %1$s.twice(x INT64) AS (x * 2); CREATE TABLE %1$s.t (id INT64, PRIMARY KEY (id) NOT ENFORCED)"
            .formatted(dataset));

    assertThat(BIGQUERY.listRoutines(dataset).iterateAll())
        .extracting(routine -> routine.getRoutineType())
        .containsExactly("SCALAR_FUNCTION");
    assertThat(BIGQUERY.getRoutine(RoutineId.of(dataset, "twice")).getArguments())
        .extracting(argument -> argument.getName())
        .containsExactly("x");
    assertThat(BIGQUERY.getTable(table).getTableConstraints().getPrimaryKey().getColumns())
        .containsExactly("id");
  }

  @Test
  void insertAllTakesAllRowsOrNoneAndDropsRepeats() {
    SANDBOX.execute("CREATE TABLE " + dataset + ".t (id INT64)");
    InsertAllRequest good =
        InsertAllRequest.newBuilder(table).addRow("first", Map.of("id", 1)).build();

    InsertAllResponse refused =
        BIGQUERY.insertAll(
            InsertAllRequest.newBuilder(table)
                .addRow(Map.of("id", 2))
                .addRow(Map.of("other", 3))
                .build());
    BIGQUERY.insertAll(good);
    BIGQUERY.insertAll(good);

    assertThat(refused.getErrorsFor(0).get(0).getReason()).isEqualTo("stopped");
    assertThat(refused.getErrorsFor(1).get(0).getLocation()).isEqualTo("other");
    assertThat(SANDBOX.query("SELECT id FROM " + dataset + ".t")).containsExactly(List.of(1L));
  }

  @Test
  void theStreamingBufferBlocksChanges() {
    SANDBOX.execute("CREATE TABLE " + dataset + ".t (id INT64)");
    BIGQUERY.insertAll(InsertAllRequest.newBuilder(table).addRow(Map.of("id", 1)).build());

    assertThat(
            BIGQUERY.getTable(table).<StandardTableDefinition>getDefinition().getStreamingBuffer())
        .isNotNull();
    assertThat(query("DELETE " + dataset + ".t WHERE TRUE", "").at("/error/message").asText())
        .contains("streaming buffer");
  }

  @Test
  void streamingRefusesAPartitionLongPast() {
    SANDBOX.execute("CREATE TABLE " + dataset + ".t (day DATE) PARTITION BY day");

    InsertAllResponse reply =
        BIGQUERY.insertAll(
            InsertAllRequest.newBuilder(table).addRow(Map.of("day", "1999-01-01")).build());

    assertThat(reply.getErrorsFor(0).get(0).getMessage()).contains("outside the allowed bounds");
  }
}

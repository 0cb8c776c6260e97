package dev.bqgate.conformance.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.conformance.support.Postgres;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.driver.backend.Background;
import dev.bqgate.sandbox.Sandbox;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Gate;
import dev.bqgate.sandbox.fault.Scenario;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLTransientException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("heavy")
class LostTargetTest {

  @Test
  void aDatabaseThatGoesAwayFailsTheRunAndTheNextOneCatchesUp() throws Exception {
    Postgres postgres = Postgres.separate();
    String database = postgres.newDatabase();
    Sandbox sandbox = Shared.sandbox();
    String source = Shared.newDataset() + ".t";
    sandbox.execute(
        "CREATE TABLE " + source + " AS SELECT id FROM UNNEST(GENERATE_ARRAY(1, 20000)) id");
    String call = "CALL bqgate.import_table('" + source + "', 'db.t', incremental_columns => 'id')";
    try (Scenario scenario = sandbox.scenario();
        Connection gateway =
            DriverManager.getConnection(Shared.embeddedUrl(ImportFixture.newHome(database)))) {
      Gate gate = scenario.once(Call.READ_ROWS).holdStream(10_000);
      var running = Background.start(() -> Sql.row(gateway, call));
      gate.awaitArrival();
      postgres.stop();
      gate.release();

      assertThatThrownBy(running::join)
          .cause()
          .isInstanceOf(SQLTransientException.class)
          .hasMessageContaining("Cannot import into db.t");
      postgres.start();
      assertThat(Sql.row(gateway, call)).containsEntry("rows_written", "20000");
    } finally {
      postgres.stop();
    }
  }
}

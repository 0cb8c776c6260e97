package dev.bqgate.conformance.bigquery;

import static dev.bqgate.sandbox.fault.Call.CREATE_READ_SESSION;
import static dev.bqgate.sandbox.fault.Call.JOBS_GET;
import static dev.bqgate.sandbox.fault.Call.JOBS_GET_QUERY_RESULTS;
import static dev.bqgate.sandbox.fault.Call.JOBS_INSERT;
import static dev.bqgate.sandbox.fault.Call.JOBS_LIST;
import static dev.bqgate.sandbox.fault.Call.JOBS_QUERY;
import static dev.bqgate.sandbox.fault.Call.READ_ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Limit;
import dev.bqgate.sandbox.fault.Rule;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whatever passing faults strike, no row is lost or doubled, going in or coming out. */
class RandomFaultsTest extends ScenarioTest {
  private static final int ROUNDS = Integer.getInteger("bqgate.rounds", 10);
  private static final int ROWS_A_WRITE = 30;
  private static final List<Call> CALLS =
      List.of(
          JOBS_QUERY,
          JOBS_QUERY,
          JOBS_INSERT,
          JOBS_GET,
          JOBS_LIST,
          JOBS_GET_QUERY_RESULTS,
          CREATE_READ_SESSION,
          READ_ROWS,
          READ_ROWS);

  private final Random random = new Random(1);

  @Test
  void theTableAlwaysEqualsItsModel() throws SQLException {
    given("CREATE TABLE $.t (id INT64)");
    scenario.limit(Limit.ROWS_PER_STREAM, 20).limit(Limit.ROWS_PER_MESSAGE, 7);
    List<String> model = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      scenario.clearFaults();
      for (int i = 0; i < 4; i++) {
        addFault();
      }
      String settings =
          ";MaxResults=10;HighThroughputMinTableSize=0;EnableHighThroughputAPI="
              + random.nextBoolean();
      try (Connection connection = connect(Access.DIRECT, settings)) {
        boolean manual = random.nextBoolean();
        int first = round * ROWS_A_WRITE;
        connection.setAutoCommit(!manual);
        Sql.execute(
            connection,
            "INSERT INTO t SELECT * FROM UNNEST(GENERATE_ARRAY(%d, %d))%s"
                .formatted(
                    first, first + ROWS_A_WRITE - 1, random.nextBoolean() ? "; SELECT 1" : ""));
        if (manual && random.nextBoolean()) {
          connection.rollback();
        } else {
          connection.setAutoCommit(true);
          IntStream.range(first, first + ROWS_A_WRITE)
              .forEach(id -> model.add(Integer.toString(id)));
        }
        assertThat(Sql.column(connection, "SELECT id FROM t ORDER BY id"))
            .as("round %d", round)
            .isEqualTo(model);
        assertThat(Sql.column(connection, "SELECT id FROM t"))
            .containsExactlyInAnyOrderElementsOf(model);
      }
    }
    assertThat(scenario.faultsInjected()).isGreaterThan(ROUNDS);
  }

  private void addFault() {
    Call call = CALLS.get(random.nextInt(CALLS.size()));
    Rule rule = scenario.once(call).skipping(random.nextInt(3));
    switch (random.nextInt(4)) {
      case 0 -> rule.loseReply();
      case 1 -> rule.failAfterWork(503, "backendError");
      case 2 -> rule.fail(500, "internalError");
      default -> {
        if (call == READ_ROWS) {
          rule.dropStream(random.nextInt(20));
        } else {
          rule.cutReply();
        }
      }
    }
  }
}

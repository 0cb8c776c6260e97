package dev.bqgate.conformance.bigquery;

import static dev.bqgate.sandbox.fault.Call.READ_ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Command;
import dev.bqgate.sandbox.fault.Limit;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("heavy")
class LongRowsTest extends ScenarioTest {
  @Test
  void eightStreamsOfLargeMessagesFitAHeapSmallerThanOneMessageEach() throws Exception {
    scenario.limit(Limit.ROWS_PER_STREAM, 8_000);
    String query =
        "SELECT REPEAT(CAST(id AS STRING), 500) FROM UNNEST(GENERATE_ARRAY(100001, 164000)) AS id";
    String characters =
        Command.java(List.of("-Xmx160m"), Reader.class.getName(), sandbox.jdbcUrl(), query)
            .run()
            .success();
    assertThat(characters.strip()).isEqualTo("192000000");
    assertThat(scenario.requests(READ_ROWS)).hasSize(8);
  }

  /** Prints the length of all the first column's values. */
  static final class Reader {
    private Reader() {}

    public static void main(String[] arguments) throws SQLException {
      try (Connection connection = DriverManager.getConnection(arguments[0]);
          ResultSet rows = connection.createStatement().executeQuery(arguments[1])) {
        long characters = 0;
        while (rows.next()) {
          characters += rows.getString(1).length();
        }
        System.out.println(characters);
      }
    }
  }
}

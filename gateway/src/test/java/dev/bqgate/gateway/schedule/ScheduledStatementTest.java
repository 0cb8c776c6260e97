package dev.bqgate.gateway.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.gateway.access.Role;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Arguments;
import dev.bqgate.gateway.procedure.Procedure;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduledStatementTest {
  @ParameterizedTest
  @CsvSource({
    "load_files, count, 0, true, false",
    "load_files, count, 500, false, false",
    "load_files, byte_size, 50 MB, false, false",
    "load_files, period, 30s, false, false",
    "load_files, write_disposition, WRITE_TRUNCATE, true, true",
    "export_table, user_sql, DELETE FROM d.t WHERE TRUE, true, false",
    "export_table, user_sql, INSERT d.t SELECT 1; INSERT d.u SELECT 1, false, false",
    "transfer, reload, FALSE, true, true",
    "transfer, reload, TRUE, true, false"
  })
  void anArgumentDecidesWhetherACallCanBeTriedAgain(
      String name, String argument, String value, boolean atomic, boolean repeatable)
      throws SQLException {
    Procedure procedure =
        Procedure.named(name, Role.WRITER, "")
            .taking(Argument.text(argument, ""))
            .givingRows(call -> List.of());
    ScheduledStatement statement =
        new ScheduledStatement("", Arguments.of(procedure, Map.of(argument, value)));

    assertThat(statement.isAtomic()).isEqualTo(atomic);
    assertThat(statement.isRepeatable()).isEqualTo(repeatable);
  }
}

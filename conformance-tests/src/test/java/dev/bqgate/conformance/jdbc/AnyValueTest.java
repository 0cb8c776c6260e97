package dev.bqgate.conformance.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.dialect.syntax.TypeNames;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.api.BigQueryType;
import dev.bqgate.driver.api.ResultColumns;
import dev.bqgate.driver.batch.JsonCells;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Scenario;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Any value of any type comes back equal. {@code -Dbqgate.seeds=N} tries more of them. */
class AnyValueTest extends OverEveryAccess {
  private static final int ROWS = 20;
  private static final int NESTED_COLUMNS = 8;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("bqgate.seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void asAParameterAndAsAStoredValueOverPagesAndStorageRead(long seed) throws SQLException {
    AnyValues any =
        new AnyValues(seed * Access.values().length + List.of(Access.values()).indexOf(access));
    List<SqlType> types = new ArrayList<>(AnyValues.FLAT_TYPES);
    Stream.generate(() -> any.nestedType(3)).limit(NESTED_COLUMNS).forEach(types::add);
    List<List<Object>> rows =
        Stream.generate(() -> types.stream().map(any::valueOrNull).toList()).limit(ROWS).toList();
    String marks = String.join(", ", Collections.nCopies(types.size(), "?"));

    PreparedStatement echo = connection.prepareStatement("SELECT " + marks);
    for (List<Object> row : rows.subList(0, 3)) {
      bind(echo, types, row);
      assertRow(onFirst(echo.executeQuery()), types, row);
    }

    List<String> names = IntStream.range(0, types.size()).mapToObj(i -> "c" + i).toList();
    String table =
        newTable(
            IntStream.range(0, types.size())
                .mapToObj(i -> names.get(i) + " " + TypeNames.of(types.get(i)))
                .collect(joining(", ", "", ", id INT64")));
    PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO %s (%s, id) VALUES (%s, ?)"
                .formatted(table, String.join(", ", names), marks));
    for (int id = 0; id < ROWS; id++) {
      bind(insert, types, rows.get(id));
      insert.setInt(types.size() + 1, id);
      insert.addBatch();
    }
    insert.executeBatch();

    for (Transfer transfer : Transfer.values()) {
      try (Connection reader = transfer.connect(access)) {
        ResultSet stored =
            reader.createStatement().executeQuery("SELECT * FROM " + table + " ORDER BY id");
        for (List<Object> row : rows) {
          assertRow(onFirst(stored), types, row);
        }
        assertThat(stored.next()).isFalse();
      }
    }
  }

  @Test
  void eachTransferTakesThePathOfItsName() throws SQLException {
    for (Transfer transfer : Transfer.values()) {
      try (Scenario scenario = Shared.sandbox().scenario();
          Connection reader = transfer.connect(access)) {
        assertThat(Sql.rows(reader, "SELECT n FROM UNNEST(GENERATE_ARRAY(1, 20)) AS n ORDER BY n"))
            .hasSize(ROWS);
        assertThat(scenario.calls().contains(Call.READ_ROWS))
            .isEqualTo(transfer == Transfer.STORAGE_READ);
      }
    }
  }

  private static void bind(PreparedStatement statement, List<SqlType> types, List<Object> row)
      throws SQLException {
    for (int i = 0; i < types.size(); i++) {
      statement.setObject(i + 1, row.get(i), new BigQueryType(types.get(i)));
    }
  }

  private static void assertRow(ResultSet actual, List<SqlType> types, List<Object> row)
      throws SQLException {
    assertThat(actual.getMetaData().unwrap(ResultColumns.class).fields())
        .extracting(Field::type)
        .startsWith(types.toArray(SqlType[]::new));
    for (int i = 0; i < types.size(); i++) {
      SqlType type = types.get(i);
      Object expected = row.get(i);
      if (expected instanceof List) {
        assertThat(actual.getString(i + 1))
            .as(type.toString())
            .isEqualTo(JsonCells.text(type, expected));
      } else if (expected instanceof BigDecimal decimal) {
        assertThat(actual.getBigDecimal(i + 1)).as(type.toString()).isEqualByComparingTo(decimal);
      } else {
        assertThat((Object) actual.getObject(i + 1, type.kind().valueClass()))
            .as(type.toString())
            .isEqualTo(expected);
      }
    }
  }
}

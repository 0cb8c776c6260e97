package dev.bqgate.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.api.BigQueryType;
import dev.bqgate.driver.api.NamedParameters;
import dev.bqgate.driver.api.ResultColumns;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Scenario;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.BatchUpdateException;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

class ParametersTest extends OverEveryAccess {
  @Test
  void everyFormOfNullStoresNull() throws SQLException {
    String table = newTable("n INT64, d DATE, t TIME");
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO " + table + " (n, d, t) VALUES (?, ?, ?)");
    insert.setNull(1, Types.BIGINT);
    insert.setNull(2, Types.DATE);
    insert.setNull(3, Types.TIME);
    insert.executeUpdate();
    insert.setNull(1, Types.INTEGER);
    insert.setDate(2, null);
    insert.setTime(3, null);
    insert.executeUpdate();
    insert.setObject(1, null);
    insert.setNull(2, Types.NULL);
    insert.setNull(3, Types.OTHER);
    insert.executeUpdate();

    assertThat(Sql.rows(connection, "SELECT * FROM " + table))
        .hasSize(3)
        .containsOnly(Arrays.asList(null, null, null));
  }

  @Test
  void aNullKeepsTheTypeThatItIsGiven() throws SQLException {
    PreparedStatement select = connection.prepareStatement("SELECT ?, ?, ?");
    select.setNull(1, Types.VARCHAR);
    select.setNull(2, Types.OTHER, "JSON");
    select.setObject(3, null, BigQueryType.of("DATETIME"));
    ResultSetMetaData columns = select.executeQuery().getMetaData();

    assertThat(columns.unwrap(ResultColumns.class).fields())
        .extracting(Field::type)
        .containsExactly(SqlType.STRING, SqlType.JSON, SqlType.DATETIME);
  }

  @Test
  void anOffsetDateTimeWithoutSecondsEqualsItsTimestamp() throws SQLException {
    String sql = "SELECT ? = TIMESTAMP '2020-01-01 00:00:00 UTC'";
    assertThat(Sql.value(connection, sql, OffsetDateTime.parse("2020-01-01T00:00Z")))
        .isEqualTo("true");
    assertThat(
            Sql.value(connection, sql, ZonedDateTime.parse("2020-01-01T09:00+09:00[Asia/Tokyo]")))
        .isEqualTo("true");
    assertThat(Sql.value(connection, sql, Timestamp.from(Instant.parse("2020-01-01T00:00:00Z"))))
        .isEqualTo("true");
  }

  @Test
  void javaClassesImplyTheirTypes() throws SQLException {
    assertThat(
            Sql.rows(
                connection,
                "SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?",
                7,
                0.1f,
                new BigDecimal("1e30"),
                Date.valueOf("0001-01-01"),
                Time.valueOf("01:02:03"),
                LocalDateTime.parse("2024-03-10T02:30:00.123456789"),
                Duration.ofMinutes(90),
                new int[] {1, 2},
                Map.of("a", List.of("b"))))
        .containsExactly(
            List.of(
                "7",
                "0.1",
                "1" + "0".repeat(30),
                "0001-01-01",
                "01:02:03",
                "2024-03-10 02:30:00.123456",
                "0-0 0 1:30:0",
                "[1,2]",
                "{\"a\":[\"b\"]}"));
  }

  @Test
  void valuesTravelAsParametersAndNeverAsText() throws SQLException {
    String awkward = "x\\' OR TRUE -- ? @p {fn now()}\n";
    try (Scenario scenario = Shared.sandbox().scenario()) {
      assertThat(Sql.value(connection, "SELECT ? AS `?`, '?' /* ? */", awkward)).isEqualTo(awkward);
      assertThat(scenario.queries()).containsExactly("SELECT ? AS `?`, '?' /* ? */");
    }
  }

  @Test
  void namedParametersAreSetThroughUnwrap() throws SQLException {
    PreparedStatement select =
        connection.prepareStatement("SELECT @n + @N, JSON_VALUE(@doc, '$.k')");
    NamedParameters named = select.unwrap(NamedParameters.class);
    named.setObject("n", 21);
    assertFails("07001", "@doc", select::executeQuery);
    named.setObject("@doc", "{\"k\": \"v\"}", BigQueryType.of("JSON"));
    ResultSet row = onFirst(select.executeQuery());

    assertThat(List.of(row.getString(1), row.getString(2))).containsExactly("42", "v");
    assertFails("07009", "[n, doc]", () -> named.setObject("other", 1));
  }

  @Test
  void arraysAndStructsFromTheConnectionOrFromAResultCanBeBound() throws SQLException {
    String type = "STRUCT<part STRING, made DATE>";
    Struct bolt = connection.createStruct(type, new Object[] {"bolt", LocalDate.of(2020, 1, 2)});
    Array parts = connection.createArrayOf(type, new Object[] {bolt});
    Array read = firstRow("SELECT [TIME '01:02:03.000004']").getArray(1);

    assertThat(
            Sql.rows(
                connection,
                "SELECT ?, ?, 2 IN UNNEST(?), ARRAY_LENGTH(?)",
                parts,
                read,
                List.of(1, 2),
                connection.createArrayOf("VARCHAR", new Object[0])))
        .containsExactly(
            List.of(
                "[{\"part\":\"bolt\",\"made\":\"2020-01-02\"}]",
                "[\"01:02:03.000004\"]",
                "true",
                "0"));
  }

  @Test
  void whatGetObjectGivesCanBeWrittenBackToItsColumn() throws SQLException {
    String table =
        newTable(
            "local DATETIME, doc JSON, place GEOGRAPHY, span INTERVAL, days RANGE<DATE>, instant TIMESTAMP, name STRING");
    String select =
        "SELECT DATETIME '2024-07-01 23:30:00.654321', JSON '{\"a\":1}', ST_GEOGFROMTEXT('POINT(1 2)'), INTERVAL 1 DAY, RANGE<DATE> '[2020-01-01, UNBOUNDED)', TIMESTAMP '2024-07-01 23:30:00', 'bolt'";
    ResultSet row = firstRow(select);
    String insert =
        "INSERT INTO "
            + table
            + " (local, doc, place, span, days, instant, name) VALUES (?, ?, ?, ?, ?, ?, ?)";
    PreparedStatement single = connection.prepareStatement(insert);
    PreparedStatement batch = connection.prepareStatement(insert);
    for (int i = 1; i <= 7; i++) {
      single.setObject(i, row.getObject(i));
      batch.setNull(i, row.getMetaData().getColumnType(i));
    }
    batch.addBatch();

    assertThat(single.executeUpdate()).isEqualTo(1);
    assertThat(batch.executeBatch()).containsExactly(1);
    assertThat(Sql.rows(connection, "SELECT * FROM " + table + " ORDER BY name"))
        .containsExactly(Collections.nCopies(7, null), Sql.rows(connection, select).get(0));
  }

  @Test
  void aTimestampMeetsADatetimeByItsCalendarButAnInstantIsRefused() throws SQLException {
    String table = newTable("local DATETIME");
    Sql.execute(connection, "INSERT INTO " + table + " (local) VALUES ('1970-01-01 09:00:00')");
    PreparedStatement count =
        connection.prepareStatement("SELECT COUNT(*) FROM " + table + " WHERE local = ?");
    count.setTimestamp(
        1, new Timestamp(0), Calendar.getInstance(TimeZone.getTimeZone(ZoneId.of("Asia/Tokyo"))));
    assertThat(onFirst(count.executeQuery()).getInt(1)).isEqualTo(1);

    count.setObject(1, Instant.EPOCH);
    assertFails("42000", "DATETIME", count::executeQuery);
  }

  @Test
  void aValueThatBigQueryCannotHoldIsRefusedWhenItIsSet() throws SQLException {
    PreparedStatement select = connection.prepareStatement("SELECT ?");

    assertFails("22003", "BIGNUMERIC", () -> select.setBigDecimal(1, new BigDecimal("1e-39")));
    assertFails(
        "22003", "BIGNUMERIC", () -> select.setBigDecimal(1, new BigDecimal("1e999999999")));
    assertFails("22003", "DATE", () -> select.setObject(1, LocalDate.MAX));
    assertFails("22018", "two types", () -> select.setObject(1, List.of(1, "a")));
    assertFails("22018", "java.lang.Object", () -> select.setObject(1, new Object()));
    assertFails("07009", "parameter 2", () -> select.setInt(2, 1));
    assertFails("07001", "Parameter 1", select::executeQuery);
    assertFails("07001", "both", () -> connection.prepareStatement("SELECT ?, @a"));
  }

  @Test
  void metadataBeforeExecutionComesFromOneDryRunMadeOnlyWhenAskedFor() throws SQLException {
    String table = newTable("id INT64, day DATE");
    try (Scenario scenario = Shared.sandbox().scenario()) {
      PreparedStatement select =
          connection.prepareStatement("SELECT day FROM " + table + " WHERE id = ?");
      assertThat(select.getParameterMetaData().getParameterCount()).isEqualTo(1);
      assertThat(scenario.calls()).isEmpty();

      assertThat(select.getParameterMetaData().getParameterType(1)).isEqualTo(Types.BIGINT);
      assertThat(select.getMetaData().getColumnTypeName(1)).isEqualTo("DATE");
      assertThat(scenario.requests(Call.JOBS_INSERT, Call.JOBS_QUERY))
          .singleElement()
          .matches(request -> request.json().findPath("dryRun").asBoolean());
    }
    assertThat(connection.prepareStatement("DELETE FROM " + table + " WHERE id = ?").getMetaData())
        .isNull();
  }

  @Test
  void aBatchOf5000InsertsTakesAHandfulOfRequests() throws SQLException {
    String table = newTable("id INT64, name STRING");
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO " + table + " (id, name) VALUES (?, ?)");
    for (int id = 1; id <= 5000; id++) {
      insert.setInt(1, id);
      insert.setString(2, id % 10 == 0 ? null : "row " + id);
      insert.addBatch();
    }
    try (Scenario scenario = Shared.sandbox().scenario()) {
      assertThat(insert.executeBatch()).hasSize(5000).containsOnly(1);
      assertThat(scenario.requests(Call.JOBS_QUERY, Call.JOBS_INSERT)).hasSizeBetween(1, 5);
    }
    assertThat(insert.executeBatch()).isEmpty();
    assertThat(
            Sql.rows(connection, "SELECT COUNT(*), COUNT(DISTINCT id), COUNT(name) FROM " + table))
        .containsExactly(List.of("5000", "5000", "4500"));
  }

  @Test
  void aBatchOfInsertsIsAllOrNothing() throws SQLException {
    String table = newTable("id INT64 NOT NULL");
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO " + table + " (id) VALUES (?)");
    for (Long id : Arrays.asList(1L, null, 3L)) {
      insert.setObject(1, id, Types.BIGINT);
      insert.addBatch();
    }

    assertThatThrownBy(insert::executeBatch).isInstanceOf(BatchUpdateException.class);
    assertThat(Sql.rows(connection, "SELECT * FROM " + table)).isEmpty();
  }
}

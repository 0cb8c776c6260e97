package dev.bqgate.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.conformance.support.Sql;
import dev.bqgate.driver.api.ArrowResult;
import dev.bqgate.driver.api.JobStatistics;
import dev.bqgate.driver.backend.Statistics;
import java.io.InputStream;
import java.sql.BatchUpdateException;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StatementsTest extends OverEveryAccess {
  private static final String NUMBERS =
      "SELECT n FROM UNNEST(GENERATE_ARRAY(1, 30)) AS n ORDER BY n";

  private Statement statement;

  @BeforeEach
  void createStatement() throws SQLException {
    statement = connection.createStatement();
  }

  @Test
  void ddlCountsNothingAndDmlCountsItsRows() throws SQLException {
    String table = Suite.unique("t");
    assertThat(statement.executeUpdate("CREATE TABLE " + table + " (id INT64)")).isZero();
    assertThat(statement.executeUpdate("INSERT INTO " + table + " (id) VALUES (1), (2), (3)"))
        .isEqualTo(3);
    assertThat(statement.execute("DELETE FROM " + table + " WHERE id > 1")).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(2);
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
  }

  @Test
  void askingForGeneratedKeysGivesNone() throws SQLException {
    String insert = "INSERT INTO " + newTable("id INT64") + " (id) VALUES (1)";
    assertThat(statement.executeUpdate(insert, Statement.RETURN_GENERATED_KEYS)).isEqualTo(1);
    assertThat(statement.getGeneratedKeys().next()).isFalse();
  }

  @Test
  void theWrongExecuteMethodRunsNothing() throws SQLException {
    String table = newTable("id INT64");

    assertFails(
        "02000",
        "not run",
        () -> statement.executeQuery("INSERT INTO " + table + " (id) VALUES (1)"));
    assertFails("HY010", "not run", () -> statement.executeUpdate("SELECT 1"));
    assertThat(Sql.rows(connection, "SELECT * FROM " + table)).isEmpty();
  }

  @Test
  void aScriptGivesOneResultForEachStatement() throws SQLException {
    String table = newTable("id INT64");
    assertThat(
            statement.execute(
                "INSERT INTO %1$s (id) VALUES (1), (2); %2$s; SELECT SUM(id) FROM %1$s"
                    .formatted(table, NUMBERS)))
        .isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(2);
    assertThat(statement.getMoreResults()).isTrue();
    ResultSet partlyRead = onFirst(statement.getResultSet());

    assertThat(statement.getMoreResults()).isTrue();
    assertThat(partlyRead.isClosed()).isTrue();
    assertThat(onFirst(statement.getResultSet()).getInt(1)).isEqualTo(3);
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
  }

  @Test
  void aBatchOfStatementsStopsAtTheFirstFailure() throws SQLException {
    String table = newTable("id INT64");
    statement.addBatch("INSERT INTO " + table + " (id) VALUES (1), (2)");
    statement.addBatch("INSERT INTO absent (id) VALUES (1)");
    statement.addBatch("DELETE FROM " + table + " WHERE TRUE");

    assertThatThrownBy(statement::executeBatch)
        .isInstanceOfSatisfying(
            BatchUpdateException.class, e -> assertThat(e.getUpdateCounts()).containsExactly(2));
    assertThat(Sql.rows(connection, "SELECT * FROM " + table)).hasSize(2);
  }

  @Test
  void aProcedureTakesAndGivesArguments() throws SQLException {
    String name = Suite.DATASET + "." + Suite.unique("p");
    statement.execute(
        "CREATE PROCEDURE "
            + name
            + "(step INT64, INOUT total INT64, OUT note STRING) BEGIN SET total = total + step; SET note = 'done'; SELECT step * 2; END");
    CallableStatement call = connection.prepareCall("{call " + name + "(?, ?, ?)}");
    call.setInt(1, 2);
    call.setInt(2, 40);
    call.registerOutParameter(2, Types.BIGINT);
    call.registerOutParameter(3, Types.VARCHAR);

    assertThat(onFirst(call.executeQuery()).getInt(1)).isEqualTo(4);
    assertThat(call.getLong(2)).isEqualTo(42);
    assertThat(call.getString(3)).isEqualTo("done");
    assertFails("07009", "not registered", () -> call.getInt(1));
  }

  @Test
  void jdbcEscapesAreReplaced() throws SQLException {
    assertThat(Sql.rows(connection, "SELECT {d '2024-02-29'}, {fn UCASE(?)}, '{fn now()}'", "a"))
        .containsExactly(List.of("2024-02-29", "A", "{fn now()}"));
    assertThat(connection.nativeSQL("SELECT {d '2024-02-29'}"))
        .isEqualTo("SELECT DATE '2024-02-29'");
  }

  @Test
  void enquotedTextAndNamesStayTextAndNames() throws SQLException {
    String awkward = "x\\' OR TRUE -- \n";
    ResultSet row =
        firstRow(
            "SELECT "
                + statement.enquoteLiteral(awkward)
                + " AS "
                + statement.enquoteIdentifier("select", false));
    assertThat(row.getString("select")).isEqualTo(awkward);
  }

  @Test
  void maxRowsLimitsAResultAndTheFetchSizeDoesNot() throws SQLException {
    statement.setFetchSize(4);
    assertThat(count(statement.executeQuery(NUMBERS))).isEqualTo(30);
    statement.setMaxRows(10);
    assertThat(count(statement.executeQuery(NUMBERS))).isEqualTo(10);
  }

  @Test
  void theCursorKnowsWhereItIsAcrossPages() throws SQLException {
    statement.setFetchSize(4);
    ResultSet rows = statement.executeQuery(NUMBERS);
    assertThat(rows.isBeforeFirst()).isTrue();
    assertFails("24000", "next()", () -> rows.getInt(1));
    for (int n = 1; rows.next(); n++) {
      assertThat(List.of(rows.isFirst(), rows.isLast(), rows.getRow(), rows.getInt(1)))
          .isEqualTo(List.of(n == 1, n == 30, n, n));
    }
    assertThat(rows.isAfterLast()).isTrue();
    assertThat(rows.next()).isFalse();
    assertFails("24000", "no more rows", () -> rows.getInt(1));
    assertFails("HYC00", "forward-only", rows::previous);
    rows.close();
    assertFails("HY010", "closed", rows::next);
  }

  @Test
  void anEmptyResultStillHasItsColumns() throws SQLException {
    ResultSet rows = statement.executeQuery("SELECT n AS id FROM UNNEST([1]) AS n WHERE 1 = 0");
    assertThat(rows.getMetaData().getColumnLabel(1)).isEqualTo("id");
    assertThat(List.of(rows.isBeforeFirst(), rows.next(), rows.isAfterLast())).containsOnly(false);
  }

  @Test
  void errorsKeepTheirClassStateAndPosition() {
    assertThatThrownBy(() -> statement.execute("SELECT 1 +"))
        .isInstanceOf(SQLSyntaxErrorException.class)
        .hasMessageContaining("[1:");
    assertFails("42S02", "absent", () -> statement.execute("SELECT * FROM absent"));
    assertThatThrownBy(() -> statement.execute("SELECT DIV(1, 0)"))
        .isInstanceOf(SQLDataException.class);
  }

  @Test
  void anUnknownKeyGivesAWarningThatNamesTheNearestOne() throws SQLException {
    try (Connection misspelt = Suite.connect(access, "Locaton=US")) {
      assertThat((Throwable) misspelt.getWarnings()).hasMessageContaining("Location");
      misspelt.clearWarnings();
      assertThat((Throwable) misspelt.getWarnings()).isNull();
    }
  }

  @Test
  void statisticsComeThroughUnwrap() throws SQLException {
    String table = newTable("id INT64");
    statement.executeUpdate("INSERT INTO " + table + " (id) VALUES (1)");
    Statistics insert = statement.unwrap(JobStatistics.class).statistics();
    Statistics select = firstRow("SELECT * FROM " + table).unwrap(JobStatistics.class).statistics();

    assertThat(insert.jobId()).isNotEmpty();
    assertThat(select.totalRows()).isEqualTo(1);
    assertThat(select.bytesProcessed()).isEqualTo(8);
    assertThat(select.cacheHit()).isFalse();
  }

  @Test
  void arrowsOwnReaderReadsTheArrowStream() throws Exception {
    statement.setFetchSize(4);
    InputStream arrow = statement.executeQuery(NUMBERS).unwrap(ArrowResult.class).arrowStream();
    List<Object> values = new ArrayList<>();
    try (var memory = new RootAllocator();
        var reader = new ArrowStreamReader(arrow, memory)) {
      while (reader.loadNextBatch()) {
        var column = reader.getVectorSchemaRoot().getVector("n");
        IntStream.range(0, column.getValueCount())
            .forEach(row -> values.add(column.getObject(row)));
      }
    }
    assertThat(values).isEqualTo(LongStream.rangeClosed(1, 30).boxed().toList());
  }

  @Test
  void setSchemaMovesUnqualifiedNames() throws SQLException {
    String table = newTable("id INT64");
    assertThat(connection.getSchema()).isEqualTo(Suite.DATASET);
    connection.setSchema("absent");
    assertFails("42S02", "absent", () -> statement.execute("SELECT * FROM " + table));
    connection.setSchema(Suite.DATASET);
    assertThat(statement.execute("SELECT * FROM " + table)).isTrue();
  }

  @Test
  void closingSpreadsFromTheConnectionDownAndOnCompletionUp() throws SQLException {
    statement.closeOnCompletion();
    statement.executeQuery("SELECT 1").close();
    assertThat(statement.isClosed()).isTrue();

    ResultSet rows = firstRow(NUMBERS);
    assertThat(connection.isValid(60)).isTrue();
    connection.close();
    assertThat(List.of(rows.isClosed(), rows.getStatement().isClosed(), !connection.isValid(60)))
        .containsOnly(true);
    assertFails("08003", "closed", connection::createStatement);
  }

  private static int count(ResultSet rows) throws SQLException {
    int count = 0;
    while (rows.next()) {
      count++;
    }
    return count;
  }
}

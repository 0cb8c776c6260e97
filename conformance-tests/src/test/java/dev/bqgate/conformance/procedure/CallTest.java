package dev.bqgate.conformance.procedure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a CALL is read and checked, whatever the procedure. */
class CallTest {
  private static Connection gateway;

  @BeforeAll
  static void connect() throws Exception {
    gateway = Shared.gateway().connect();
  }

  @AfterAll
  static void disconnect() throws SQLException {
    gateway.close();
  }

  @Test
  void helpListsEveryProcedureThatTheCatalogDoes() throws SQLException {
    List<String> listed = new ArrayList<>();
    try (ResultSet procedures = gateway.getMetaData().getProcedures(null, "bqgate", "%")) {
      while (procedures.next()) {
        listed.add(procedures.getString("PROCEDURE_NAME"));
      }
    }
    assertThat(Sql.column(gateway, "CALL bqgate.help()"))
        .contains("help", "import_table")
        .containsExactlyInAnyOrderElementsOf(listed);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CALL bqgate.help('preview')",
        "call BQGATE.Help(Procedure => \"preview\");",
        "/* first */ CALL `bqgate.help`(r'''preview''') -- last",
        "CALL `bqgate`.`help`(`procedure`=>'pre\\x76iew')"
      })
  void aCallMayBeSpelledInAnyWayThatGoogleSqlAllows(String call) throws SQLException {
    assertThat(Sql.rows(gateway, call).stream().map(row -> row.get(1))).contains("max_rows INT64");
  }

  @Test
  void aParameterStandsForAnArgumentAndNullForNone() throws SQLException {
    assertThat(Sql.column(gateway, "CALL bqgate.help(?)", "preview")).containsOnly("preview");
    assertThat(Sql.column(gateway, "CALL bqgate.help(NULL)")).contains("help");
  }

  @Test
  void aCallIsDescribedWithoutRunning() throws SQLException {
    try (PreparedStatement call =
        gateway.prepareStatement("CALL bqgate.import_table(?, 'local.x', unique_cursor => ?)")) {
      assertThat(call.getMetaData().getColumnLabel(4)).isEqualTo("rows_written");
      assertThat(call.getParameterMetaData().getParameterType(2)).isEqualTo(Types.BOOLEAN);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          nothing()                                         | There is no procedure bqgate.nothing
          help('a', 'b')                                    | at most 1
          help(name => 'a')                                 | has no argument name. It takes procedure
          help('a', procedure => 'b')                       | procedure is given twice
          help(procedure = 'a')                             | expected name => value
          help('it''s')                                     | write a quote as
          help('a                                           | a closing quote
          help(['a'])                                       | not an array
          import_table(sales.orders, 'local.x')             | Names and SQL go in quotes
          import_table(source => 'a.b', 'local.x')          | expected name => value
          import_table('a.b')                               | target is required
          import_table('a.b', 'orders')                     | database.table
          import_table('a.b', 'nowhere.x')                  | No database is attached as nowhere
          import_table('a.b', 'local._bqgate_watermarks')   | must not start with
          import_table('a.b', 'local.x', 'merge')           | must be one of 'append', 'replace'
          import_table('a.b', 'local.x', 'upsert')          | needs key_columns
          import_table('a.b', 'local.x', columns => 'a, A') | distinct names
          import_table('a.b', 'local.x', lookback => '1h')  | need incremental_columns
          import_table('a.b', 'local.x', timezone => 'Mars') | must be a time zone
          import_table('a.b', 'local.x', 'replace', incremental_columns => ['id']) | only the last run's rows
          import_query('DROP TABLE a.b', 'local.x')         | one SELECT
          preview('a.b', -1)                                | from 1 to 10000
          cancel_run('none')                                | has no run none
          """)
  void aMistakeIsNamed(String call, String message) {
    assertThatThrownBy(() -> Sql.execute(gateway, "CALL bqgate." + call))
        .hasMessageContaining(message);
  }
}

package dev.bqgate.dialect.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScanningTest {
  @Test
  void parametersInStringsNamesAndCommentsDoNotCount() {
    SqlText text =
        SqlText.scan(
            """
            SELECT ?, '?\\'?', r"\\"?", '''?
            ?''', `?`, b'@no', @a, @`b c`, @a, @@time_zone # ?
            -- ? ORDER BY
            /* ? */ FROM t WHERE x = ?""");
    assertThat(text).isEqualTo(new SqlText(StatementKind.QUERY, 2, List.of("a", "b c"), false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /* only */ ;                                          | EMPTY
          (select 1);;                                          | QUERY
          merge t using s on true when matched then delete      | DML
          CREATE PROCEDURE p() BEGIN SELECT 1; SELECT 2; END;   | DDL
          BEGIN                                                 | BEGIN_TRANSACTION
          begin transaction;                                    | BEGIN_TRANSACTION
          BEGIN SELECT 1; END                                   | SCRIPT
          BEGIN; DELETE t WHERE TRUE; COMMIT                    | SCRIPT
          again: LOOP BREAK; END LOOP                           | SCRIPT
          CALL d.p(1)                                           | CALL
          EXPORT DATA OPTIONS() AS SELECT 1                     | OTHER
          """)
  void theFirstWordsGiveTheKind(String sql, StatementKind kind) {
    assertThat(SqlText.scan(sql).kind()).isEqualTo(kind);
  }

  @Test
  void orderByIsFoundAcrossAComment() {
    assertThat(SqlText.scan("SELECT a FROM t order /* by what */ by a").hasOrderBy()).isTrue();
  }

  @Test
  void blocksStayWholeWhenAScriptIsSplit() {
    List<String> statements =
        List.of(
            "-- first\nSELECT IF(a, ';', 2), CASE WHEN b THEN 1 END",
            "IF CASE WHEN a THEN b END THEN SELECT 1; ELSEIF c THEN LOOP LEAVE; END LOOP; ELSE BEGIN; END IF",
            "x: REPEAT SET i = i + 1; UNTIL i > 3 END REPEAT x",
            "BEGIN SELECT 1; EXCEPTION WHEN ERROR THEN WHILE a DO SELECT 2; END WHILE; END",
            "CREATE OR REPLACE PROCEDURE p(begin INT64) BEGIN FOR r IN (SELECT 1) DO SELECT 1; END FOR; END",
            "CASE a WHEN 1 THEN SELECT 1; WHEN 2 THEN SELECT 2; END CASE",
            "DROP TABLE IF EXISTS t");
    assertThat(Scripts.split(String.join(";\n", statements) + "; -- done")).isEqualTo(statements);
  }

  @Provide
  Arbitrary<String> noise() {
    return Arbitraries.strings().withChars("'\"`\\\n @?#-/*;.[]0x1erb😀").ofMaxLength(20);
  }

  @Property(seed = "4", tries = 2000)
  void tokensCoverAnyTextWithoutGaps(@ForAll("noise") String sql, @ForAll boolean legacy) {
    TokenScanner token = legacy ? TokenScanner.legacy(sql) : new TokenScanner(sql);
    int end = 0;
    while (token.nextOrComment()) {
      assertThat(sql.substring(end, token.start())).isBlank();
      assertThat(token.end()).isGreaterThan(token.start());
      assertThat(token.name()).isNotNull();
      end = token.end();
    }
    assertThat(sql.substring(end)).isBlank();
    assertThat(Scripts.split(sql).isEmpty())
        .isEqualTo(SqlText.scan(sql).kind() == StatementKind.EMPTY);
  }
}

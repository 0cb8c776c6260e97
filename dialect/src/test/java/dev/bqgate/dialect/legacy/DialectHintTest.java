package dev.bqgate.dialect.legacy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DialectHintTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "#legacySQL\nSELECT 1",
        "\uFEFF-- saved query\n  #LEGACYSQL \r\nSELECT 1",
        "SELECT a FROM [p:d.t]",
        "SELECT a FROM [p--x:d.t@-1000--10] // it's old",
        "SELECT a FROM (SELECT a FROM ([d.x]), [d.y])",
        "SELECT a FROM p:d.t",
        "SELECT a FROM d.t, [d.u]",
        "SELECT a, // it's old\n b FROM [d.u]",
        "SELECT a FROM d.t, (TABLE_QUERY(d, 'true'))",
        "SELECT a FROM d.t, my-project:d.u",
        "SELECT a FROM TABLE_DATE_RANGE(d.ev_, TIMESTAMP('2024-01-01'), CURRENT_TIMESTAMP())",
        "SELECT a FROM FLATTEN(d.t, a)",
        "SELECT a FROM d.t GROUP EACH BY a",
        "SELECT a FROM d.t x JOIN EACH d.u y ON x.a = y.a",
        "SELECT COUNT(a) WITHIN RECORD FROM d.t",
        "SELECT a FROM d.t WHERE a CONTAINS 'x'"
      })
  void legacySqlGivesItselfAway(String sql) {
    assertThat(DialectHint.of(sql)).isEqualTo(DialectHint.LEGACY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a FROM d.x, d.y",
        "SELECT 'FROM [p:d.t]' -- FROM [p:d.t]",
        "SELECT 1\n#legacySQL\n",
        "#legacySQL is gone\nSELECT 1",
        "SELECT EXTRACT(DAY FROM [d][OFFSET(0)]) FROM d.t",
        "SELECT a IS DISTINCT FROM [b] FROM d.t",
        "SELECT omit FROM d.t JOIN each x ON TRUE",
        "SELECT a FROM example.com:p.d.t",
        "FROM [",
        "SELECT a FROM (SELECT a, [b] AS c, FLATTEN(d.e) FROM d.t)",
        ""
      })
  void googleSqlIsLeftToTheConnection(String sql) {
    assertThat(DialectHint.of(sql)).isEqualTo(DialectHint.NONE);
  }

  @Test
  void thePrefixWinsOverTheSyntax() {
    assertThat(DialectHint.of("#standardSQL\nSELECT a FROM [p:d.t]"))
        .isEqualTo(DialectHint.GOOGLE_SQL);
  }
}

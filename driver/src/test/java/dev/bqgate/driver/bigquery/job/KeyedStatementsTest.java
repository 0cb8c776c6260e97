package dev.bqgate.driver.bigquery.job;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyedStatementsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1",
        "CREATE TABLE d.t (id INT64)",
        "create or replace temp table t as select * from u where kms_key_name = 'k'",
        "CREATE MODEL d.m AS SELECT 1",
        "LOAD DATA INTO d.t FROM FILES (format = 'CSV')",
        "CALL d.p()",
        "DELETE FROM t WHERE TRUE; SELECT 1",
        "BEGIN SELECT 1; END",
        "EXECUTE IMMEDIATE 'SELECT 1'"
      })
  void whatMayStoreRowsNeverRunsWithoutTheKey(String sql) {
    assertThat(KeyedStatements.needsKey(sql)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t VALUES (1)",
        "DROP TABLE d.t",
        "ALTER TABLE d.t ADD COLUMN c INT64",
        "CREATE OR REPLACE VIEW d.v AS SELECT 1",
        "CREATE TABLE FUNCTION d.f() AS SELECT 1 AS n",
        "CREATE TABLE d.t OPTIONS (kms_key_name = 'k') AS SELECT 1 AS n",
        "BEGIN TRANSACTION; DELETE FROM t WHERE TRUE; COMMIT;",
        "CALL BQ.ABORT_SESSION('id')"
      })
  void theRestGoWithoutItSoThatBigQueryTakesThem(String sql) {
    assertThat(KeyedStatements.needsKey(sql)).isFalse();
  }
}

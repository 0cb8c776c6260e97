package dev.bqgate.conformance.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An export only reads its source. */
class ExportSourceTest extends WriteFixture {
  private static final String EXPORT = "connection => 'local', query => ?, target => '$.t'";

  @BeforeEach
  void createSource() throws Exception {
    local("CREATE TABLE $source (id INT)", "INSERT INTO $source VALUES (1)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1 AS id; DROP TABLE %s",
        "SELECT 1 AS id; DELETE FROM %s; COMMIT",
        "SELECT 1 AS id; CREATE GLOBAL TEMPORARY TABLE %s_scratch (id INT)",
        "SELECT 1 AS id // it's a note\n; DROP TABLE %s -- that's all",
        "SELECT 1 AS id /* a /* b */ it's */; DROP TABLE %s -- that's all",
        "SELECT * FROM OLD TABLE (DELETE FROM %s)",
        "EXPLAIN ANALYZE DELETE FROM %s",
        "DELETE FROM %s"
      })
  void aQueryThatWritesIsRefused(String query) throws Exception {
    assertThatThrownBy(() -> call("export_query", EXPORT, query.formatted(dataset)))
        .hasMessageContaining("The source must be");

    assertThat(rows("SELECT id FROM $source")).containsExactly("1");
  }

  @Test
  void aFilterCannotAddAStatement() throws Exception {
    assertFails(
            "export_table",
            "source => '$source', target => '$.t', where => 'TRUE; DROP TABLE " + dataset + "'")
        .hasMessageContaining("one query");

    assertThat(rows("SELECT id FROM $source")).containsExactly("1");
  }

  @Test
  void semicolonsInQuotesAndCommentsAndAtTheEndAreNoStatements() throws Exception {
    call(
        "export_query",
        EXPORT,
        "/* a; b */ (SELECT 'it''s; old table ' || $$;'$$ AS a) -- c; d\n; -- the end");

    assertThat(rows()).containsExactly("it's; old table ;'");
  }
}

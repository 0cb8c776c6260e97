package dev.bqgate.conformance.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Tpch;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The 22 queries of TPC-H give the answers that come with Trino's generator, to the last digit
 * shown.
 */
class TpchOnSandboxTest {
  private static String dataset;

  @BeforeAll
  static void loadTables() {
    dataset = Shared.newDataset();
    for (TpchTable<?> table : TpchTable.getTables()) {
      String name = dataset + "." + table.getTableName();
      Shared.sandbox().createTable(name, Tpch.fields(table));
      Shared.sandbox().insertRows(name, Tpch.rows(table, 0.01));
    }
  }

  static IntStream numbers() {
    return IntStream.rangeClosed(1, 22);
  }

  @ParameterizedTest
  @MethodSource("numbers")
  void givesThePublishedAnswer(int number) throws IOException {
    List<String> expected = resource(number, "result").lines().skip(1).toList();

    List<List<Object>> rows =
        Shared.sandbox()
            .query(
                "SET @@dataset_id = '" + dataset + "';\n" + inGoogleSql(resource(number, "sql")));

    assertThat(rows).hasSameSizeAs(expected);
    for (int i = 0; i < rows.size(); i++) {
      List<String> cells = Splitter.on('|').splitToList(expected.get(i));
      for (int column = 0; column < rows.get(i).size(); column++) {
        assertSame(rows.get(i).get(column), cells.get(column));
      }
    }
  }

  private static String resource(int number, String extension) throws IOException {
    return Resources.toString(
        TpchTable.class.getResource("queries/q" + number + "." + extension), UTF_8);
  }

  /**
   * GoogleSQL has no column list after an alias, its views need full names, and its plain fractions
   * are FLOAT64.
   */
  private static String inGoogleSql(String sql) {
    return sql.replace(" (c_custkey, c_count)", "")
        .replace("count(o_orderkey)", "count(o_orderkey) AS c_count")
        .replaceFirst("(?s)(CREATE OR REPLACE VIEW.*?)lineitem", "$1" + dataset + ".lineitem")
        .replaceAll("(?i)(?:decimal ')?(\\d+\\.\\d+)'?", "NUMERIC '$1'");
  }

  private static void assertSame(Object value, String expected) {
    if (value instanceof BigDecimal decimal) {
      // One answer shows more digits than NUMERIC's nine.
      int scale = Math.min(9, new BigDecimal(expected).scale());
      assertThat(decimal.setScale(scale, RoundingMode.HALF_UP))
          .isEqualTo(new BigDecimal(expected).setScale(scale, RoundingMode.HALF_UP));
    } else {
      assertThat(String.valueOf(value)).isEqualTo(expected);
    }
  }
}

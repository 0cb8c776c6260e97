package dev.bqgate.dialect.legacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.syntax.parser.GoogleSql;
import dev.bqgate.dialect.syntax.parser.ParseRun;
import dev.bqgate.dialect.syntax.printer.SqlPrinter;
import dev.bqgate.dialect.syntax.tree.Query;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever the text, the translator ends, with GoogleSQL that parses or with a refusal. */
class RobustnessTest {
  private static final LegacyTranslator KNOWING = LegacyTranslator.using(new TestSchemas());
  private static final List<LegacyTranslator> TRANSLATORS =
      List.of(KNOWING, KNOWING.flatteningResults(false), LegacyTranslator.inferringSchemas());

  private static final List<String> SEEDS =
      List.of(
          "SELECT id , items.sku AS s , COUNT ( items.sizes ) WITHIN items AS n FROM [d.orders] WHERE items.qty > 1 OMIT RECORD IF SOME ( tags = 'a' ) HAVING n > 0 ORDER BY 1 DESC LIMIT 3",
          "SELECT a.name , SUM ( score ) / COUNT ( * ) AS m , RANK ( ) OVER ( ORDER BY m ) FROM [d.t] a JOIN ( SELECT * FROM [d.u] , [d.t] ) b ON a.id = b.id GROUP BY 1",
          "SELECT * , NTH ( 2 , SPLIT ( tags ) ) FROM FLATTEN ( ( SELECT id , tags , customer.* FROM [d.orders] ORDER BY id ) , tags ) WHERE id NOT IN ( SELECT id FROM [d.u] )",
          "SELECT FIRST ( n ) , NEST ( n ) , AVG ( n ) FROM TABLE_DATE_RANGE ( [d.ev_] , TIMESTAMP ( '2024-03-01' ) , NOW ( ) ) /* c */ GROUP BY ROLLUP ( n ) IGNORE CASE",
          "SELECT TOP ( CASE WHEN ok THEN DATE_ADD ( ts , -1 , 'DAY' ) ELSE NULL END , 5 ) , COUNT ( * ) FROM [d.t@-1000] -- end");

  @Test
  void mutatedQueriesAreTranslatedOrRefused() {
    Random random = new Random(7);
    List<String> words = SEEDS.stream().flatMap(seed -> Stream.of(seed.split(" ", -1))).toList();
    int translated = 0;
    for (int i = 0; i < Integer.getInteger("mutations", 3000); i++) {
      List<String> tokens =
          new ArrayList<>(List.of(SEEDS.get(random.nextInt(SEEDS.size())).split(" ", -1)));
      for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
        int at = random.nextInt(tokens.size() - 3);
        switch (random.nextInt(4)) {
          case 0 -> tokens.subList(at, at + 1 + random.nextInt(3)).clear();
          case 1 -> tokens.add(at, words.get(random.nextInt(words.size())));
          default -> tokens.set(at, words.get(random.nextInt(words.size())));
        }
      }
      translated +=
          translates(TRANSLATORS.get(i % TRANSLATORS.size()), String.join(" ", tokens)) ? 1 : 0;
    }
    assertThat(translated).isGreaterThan(100);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (                        | )
          NOT                      |
          -                        |
          id /                     |
          id =                     |
          IF(ok, 1,                | )
          CASE WHEN ok THEN        | END
          HOST(                    | )
          TIMESTAMP(STRING(        | ))
          FIRST(SPLIT(             | ))
          id IN (SELECT            | FROM [d.t])
          """)
  void nestingOfAnyDepthEnds(String before, String after) {
    for (int depth : new int[] {3, 90, 190, 440, 1450, 20_000}) {
      String sql =
          "SELECT "
              + (before + " ").repeat(depth)
              + "id"
              + (after == null ? "" : " " + after).repeat(depth)
              + " FROM [d.t]";
      for (LegacyTranslator translator : TRANSLATORS) {
        try {
          assertThat(translator.translate(sql).sql().length()).isLessThan(20_000_000);
          assertThat(depth).isLessThan(ParseRun.MAX_DEPTH);
        } catch (TranslationException e) {
          assertThat(depth).as(e.problem()).isGreaterThan(3);
        }
      }
    }
  }

  @Test
  void viewsThatDoubleAtEachLevelAreRefused() {
    TestSchemas schemas = new TestSchemas().view("v0", "SELECT id FROM [d.t]");
    IntStream.range(1, 15)
        .forEach(
            i -> schemas.view("v" + i, "SELECT id FROM " + ("[d.v" + (i - 1) + "], ").repeat(4)));
    assertThatThrownBy(() -> LegacyTranslator.using(schemas).translate("SELECT id FROM [d.v14]"))
        .hasMessageContaining("far larger than the query");
  }

  /** Memory allocated stands for work done, since time depends on what else the machine does. */
  @Tag("heavy")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT                            | IF(id > #, score / id, 0) AS c#, -- note~   | FROM [d.t]
          SELECT id FROM [d.t] WHERE        | name CONTAINS 'x#' OR                       | ok
          SELECT id FROM [d.t] WHERE id IN (| #,                                          | 0)
          SELECT id FROM                    | (SELECT id FROM [d.t] WHERE id = #),        | [d.u]
          SELECT id,                        | SUM(items.qty + #) AS s#,                   | FROM [d.orders] GROUP BY id
          """)
  void workGrowsInProportionUpToAMegabyte(String start, String repeated, String end) {
    for (LegacyTranslator translator : List.of(KNOWING, LegacyTranslator.inferringSchemas())) {
      long eighth = allocatedFor(translator, start, repeated, end, 1 << 17);
      assertThat(allocatedFor(translator, start, repeated, end, 1 << 20)).isLessThan(10 * eighth);
    }
  }

  private static long allocatedFor(
      LegacyTranslator translator, String start, String repeated, String end, int length) {
    StringBuilder sql = new StringBuilder(start);
    for (int i = 100_000; sql.length() < length; i++) {
      sql.append(' ').append(repeated.replace("#", String.valueOf(i)).replace('~', '\n'));
    }
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    assertThat(translator.translate(sql + " " + end).sql().length()).isGreaterThan(length / 2);
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  /** Also checks that the translation prints as it parses. */
  private static boolean translates(LegacyTranslator translator, String sql) {
    try {
      String translation = translator.translate(sql).sql();
      if (!translation.equals(sql)) {
        Query query = GoogleSql.parseQuery(translation);
        assertThat(GoogleSql.parseQuery(SqlPrinter.print(query, List.of()))).isEqualTo(query);
      }
      return true;
    } catch (TranslationException e) {
      assertThat(e.getMessage()).endsWith("^");
      return false;
    } catch (RuntimeException e) {
      throw new AssertionError(sql, e);
    }
  }
}

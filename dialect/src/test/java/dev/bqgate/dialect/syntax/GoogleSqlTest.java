package dev.bqgate.dialect.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bqgate.dialect.syntax.parser.GoogleSql;
import dev.bqgate.dialect.syntax.printer.SqlPrinter;
import dev.bqgate.dialect.syntax.statement.Script;
import dev.bqgate.dialect.syntax.statement.Statement;
import dev.bqgate.dialect.syntax.tree.Expression;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GoogleSqlTest {
  @Test
  void everyKindOfStatementPrintsAsItWasWritten() throws IOException {
    try (InputStream file = getClass().getResourceAsStream("statements.sql")) {
      String sql = new String(file.readAllBytes(), UTF_8);
      assertThat(
              GoogleSql.parseScript(sql).statements().stream()
                  .map(SqlPrinter::print)
                  .collect(joining(";\n\n", "", ";\n")))
          .isEqualTo(sql);
    }
  }

  @Test
  void whatBigQueryAcceptedParsesAndPrintsBack() throws IOException {
    Path recordings = Path.of(System.getProperty("bqgate.shared", "absent"), "recorded", "sql");
    assumeTrue(Files.isDirectory(recordings), "There are no recordings at " + recordings);
    List<String> failures = new ArrayList<>();
    try (Stream<Path> files = Files.walk(recordings)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".sql")).toList()) {
        String sql = Files.readString(file).replaceAll("\\$\\{\\w+}", "d");
        try {
          for (Statement statement : GoogleSql.parseScript(sql).statements()) {
            assertThat(
                    GoogleSql.parseScript(SqlPrinter.print(statement))
                        .statements()
                        .get(0)
                        .children())
                .isEqualTo(statement.children());
          }
        } catch (SyntaxException e) {
          if (!Files.readString(file.resolveSibling("expected.json")).contains("\"error\"")) {
            failures.add(file + ": " + e.getMessage());
          }
        }
      }
    }
    assertThat(failures).isEmpty();
  }

  @Test
  void randomExpressionsPrintWithTheParenthesesTheyNeed() {
    Random random = new Random(5);
    for (int i = 0; i < 500; i++) {
      Expression expression = GoogleSql.parseExpression(randomExpression(random, 4));
      assertThat(GoogleSql.parseExpression(SqlPrinter.print(expression))).isEqualTo(expression);
    }
  }

  private static String randomExpression(Random random, int depth) {
    String[] leaves = {
      "a", "`end`.b", "1", "-1", "-.5", "'\\\\'", "NULL", "@p", "`current_date`", "current_date"
    };
    String[] forms = {
      "_ + _",
      "_ - _",
      "_ * _",
      "_ || _",
      "_ >> _",
      "_ & _",
      "_ | _",
      "_ < _",
      "_ AND _",
      "_ OR _",
      "NOT _",
      "- _",
      "~ _",
      "_ IS NULL",
      "_ BETWEEN _ AND _",
      "_ IN (_, _)",
      "_ NOT LIKE _",
      "_[OFFSET(_)]",
      "_.f",
      "f(_)",
      "INTERVAL _ DAY",
      "SELECT _"
    };
    if (depth == 0 || random.nextInt(5) == 0) {
      return leaves[random.nextInt(leaves.length)];
    }
    String form = forms[random.nextInt(forms.length)];
    return "("
        + Pattern.compile("_")
            .matcher(form)
            .replaceAll(
                hole -> Matcher.quoteReplacement("(" + randomExpression(random, depth - 1) + ")"))
        + ")";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT FROM t                | Unexpected keyword FROM at [1:8]
          SELECT 1 +                   | Unexpected end of script at [1:11]
          SELECT (1                    | Expected ")" but got end of script at [1:10]
          SELECT 1 a b                 | Expected end of input but got identifier "b" at [1:12]
          SELEC 1                      | Unexpected identifier "SELEC" at [1:1]
          SELECT a AS hash             | Unexpected keyword HASH at [1:13]
          SELECT 'a                    | Unclosed string literal at [1:8]
          SELECT 'it''s'               | concatenated string literals must be separated by whitespace or comments at [1:12]
          SELECT '\\d'                 | Illegal escape sequence: \\d at [1:8]
          SELECT 7 % 2                 | Illegal input character "%" at [1:10]
          SELECT 9223372036854775808   | Invalid integer literal: 9223372036854775808 at [1:8]
          SELECT CAST(1 AS VARCHAR)    | Type not found: VARCHAR at [1:18]
          SELECT 1 FROM p:d.t          | Project name needs to be separated by dot from dataset name, not by colon at [1:15]
          SELECT WITH(a AS 1, a)       | WITH ( is not implemented at [1:8]
          LOAD DATA INTO t             | LOAD DATA is not implemented at [1:1]
          """)
  void anErrorNamesTheTokenAndItsPosition(String sql, String problem) {
    assertThatThrownBy(() -> GoogleSql.parseScript(sql)).hasMessage("Syntax error: " + problem);
  }

  @ParameterizedTest
  @ValueSource(strings = {"(", "NOT ", "- ", "a + ", "a.", "CASE WHEN ", "(SELECT ", "["})
  void deepNestingIsRefusedBeforeTheStackEnds(String level) {
    assertThatThrownBy(() -> GoogleSql.parseExpression(level.repeat(20_000) + "a"))
        .hasMessageContaining("nested");
  }

  @Test
  void nestingWithinTheLimitsAndLongListsParse() {
    assertThat(SqlPrinter.print(GoogleSql.parseExpression("(".repeat(200) + "a" + ")".repeat(200))))
        .isEqualTo("a");
    for (String sql :
        List.of(
            "a + ".repeat(440) + "a",
            "a OR ".repeat(20_000) + "a",
            "f(".repeat(150) + ")".repeat(150))) {
      assertThat(SqlPrinter.print(GoogleSql.parseExpression(sql))).isEqualToIgnoringWhitespace(sql);
    }
  }

  @Test
  void aScriptKeepsTheTextOfEachStatement() {
    Script script = GoogleSql.parseScript("BEGIN\r\n  select  1 ; END");
    Statement inner = ((Statement.Block) script.statements().get(0)).body().get(0);
    assertThat(script.sourceOf(inner)).isEqualTo("select  1");
    assertThat(inner.at()).hasToString("[2:3]");
  }
}

package dev.bqgate.conformance.syntax;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bqgate.conformance.support.Oracle;
import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.printer.SqlPrinter;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.Interval;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The sandbox reads SQL with the code that wrote it, so only an outside reader can check quoting.
 */
@Tag("heavy")
class QuotingOnOracleTest {
  private static final int[] AWKWARD =
      "'\"`\\\n\r\t\0\177 ?@#-/*;{}arbxu07é日😀\u0085\u2028\uFEFF".codePoints().toArray();

  @Test
  void namesStringsAndBytesReadBackUnchanged() throws Exception {
    Random random = new Random(11);
    List<String> texts = new ArrayList<>(List.of("x\\' OR TRUE -- ", "'''", "\\", "select", "r"));
    while (texts.size() < 200) {
      texts.add(
          random
              .ints(1 + random.nextInt(8), 0, AWKWARD.length)
              .mapToObj(i -> Character.toString(AWKWARD[i]))
              .collect(joining()));
    }
    byte[] everyByte = new byte[256];
    IntStream.range(0, 256).forEach(i -> everyByte[i] = (byte) i);
    // The keys of a JSON object show the names, and the printer may choose a raw string.
    String rows =
        texts.stream()
            .map(
                text ->
                    "%s, %s, TO_JSON_STRING(STRUCT(1 AS %s))"
                        .formatted(
                            Literals.string(text),
                            SqlPrinter.print(new Expression.StringLiteral(Position.NONE, text)),
                            Identifiers.quoteIfNeeded(text)))
            .collect(joining(", "));

    Oracle.Verdict verdict =
        Oracle.run(List.of("SELECT [" + rows + ", TO_HEX(" + Literals.bytes(everyByte) + ")]"))
            .get(0);

    assertThat(verdict.ok()).as(verdict.message()).isTrue();
    ObjectMapper json = new ObjectMapper();
    JsonNode cells = json.readTree(verdict.output().get(1)).get(0);
    for (int i = 0; i < texts.size(); i++) {
      assertThat(cells.get(3 * i).asText()).isEqualTo(texts.get(i));
      assertThat(cells.get(3 * i + 1).asText()).isEqualTo(texts.get(i));
      assertThat(json.readTree(cells.get(3 * i + 2).asText()).fieldNames().next())
          .isEqualTo(texts.get(i));
    }
    assertThat(cells.get(3 * texts.size()).asText()).isEqualTo(HexFormat.of().formatHex(everyByte));
  }

  @Test
  void typedLiteralsKeepTheirTypesAndValues() throws Exception {
    SqlType pair =
        new SqlType.Struct(
            List.of(
                Field.of("from", SqlType.INT64), Field.of("b", new SqlType.Array(SqlType.STRING))));
    Map<String, String> expected = new LinkedHashMap<>();
    expected.put(Literals.of(SqlType.INT64, Long.MIN_VALUE), "INT64 [-9223372036854775808]");
    expected.put(
        Literals.of(SqlType.FLOAT64, Double.MIN_VALUE) + " = POW(2, -1074)", "BOOL [true]");
    expected.put(
        "IEEE_DIVIDE(1, %s) = %s"
            .formatted(
                Literals.of(SqlType.FLOAT64, -0.0),
                Literals.of(SqlType.FLOAT64, Double.NEGATIVE_INFINITY)),
        "BOOL [true]");
    expected.put("IS_NAN(" + Literals.of(SqlType.FLOAT64, Double.NaN) + ")", "BOOL [true]");
    expected.put(
        Literals.of(SqlType.NUMERIC, new BigDecimal("-1E-9")), "NUMERIC [\"-0.000000001\"]");
    expected.put(
        Literals.of(SqlType.BIGNUMERIC, new BigDecimal("1E+38")),
        "BIGNUMERIC [\"1" + "0".repeat(38) + "\"]");
    expected.put(Literals.of(SqlType.DATE, LocalDate.of(1, 1, 1)), "DATE [\"0001-01-01\"]");
    expected.put(
        Literals.of(SqlType.TIME, LocalTime.of(0, 0, 0, 1000)), "TIME [\"00:00:00.000001\"]");
    expected.put(
        "UNIX_MICROS("
            + Literals.of(SqlType.TIMESTAMP, Instant.parse("1969-12-31T23:59:59.999999Z"))
            + ")",
        "INT64 [-1]");
    expected.put(
        "STRING(TIMESTAMP("
            + Literals.of(SqlType.DATETIME, LocalDateTime.of(9999, 12, 31, 0, 0))
            + "))",
        "STRING [\"9999-12-31 00:00:00+00\"]");
    expected.put(
        Literals.of(SqlType.INTERVAL, Interval.parse("-1-2 3 -4:5:6.000007")),
        "INTERVAL [\"-1-2 3 -4:5:6.000007\"]");
    expected.put(
        "JSON_VALUE(" + Literals.of(SqlType.JSON, "{\"a\":\"it's\\n\"}") + ", '$.a')",
        "STRING [\"it's\\n\"]");
    expected.put(
        Literals.of(
            new SqlType.Range(SqlType.DATE), new RangeValue(null, LocalDate.of(2024, 1, 1))),
        "RANGE<DATE> [[null,\"2024-01-01\"]]");
    expected.put(
        Literals.of(pair, Arrays.asList(null, List.of())),
        "STRUCT<from INT64, b ARRAY<STRING>> [[null,[]]]");

    Oracle.Verdict verdict =
        Oracle.run(
                List.of(
                    expected.keySet().stream()
                        .map(value -> "SELECT " + value + " AS v;")
                        .collect(joining("\n"))))
            .get(0);

    assertThat(verdict.ok()).as(verdict.message()).isTrue();
    List<String> output = verdict.output();
    assertThat(
            IntStream.range(0, output.size() / 2)
                .mapToObj(i -> output.get(2 * i).substring(2) + " " + output.get(2 * i + 1)))
        .containsExactlyElementsOf(expected.values());
  }
}

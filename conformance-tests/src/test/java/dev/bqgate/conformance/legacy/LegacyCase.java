package dev.bqgate.conformance.legacy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;

/**
 * A legacy query over {@code tables.sql}, with the columns and rows that legacy SQL gives. They are
 * worked out from its documentation, not recorded from BigQuery.
 */
record LegacyCase(
    String name, String legacy, boolean hasNotes, List<String> columns, List<String> rows) {
  private static final List<String> FILES =
      List.of("lexical", "queries", "repeated", "types", "functions");

  static List<LegacyCase> all() {
    return FILES.stream()
        .flatMap(file -> Arrays.stream(resource(file + ".cases").split("(?m)^== ", -1)).skip(1))
        .map(LegacyCase::parse)
        .toList();
  }

  static String resource(String name) {
    try (InputStream text = LegacyCase.class.getResourceAsStream(name)) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static LegacyCase parse(String text) {
    String[] halves = text.split("\n=>", 2);
    String[] head = halves[0].split("\n", 2);
    List<String> result = halves[1].stripTrailing().lines().toList();
    return new LegacyCase(
        head[0],
        head[1],
        result.get(0).contains("with notes"),
        List.of(result.get(1).split(" \\| ", -1)),
        result.subList(2, result.size()));
  }

  /** Compares a result whose cells are text or null. Order counts if the outermost query sorts. */
  void check(List<String> actualColumns, List<List<String>> actualRows, String translation) {
    assertThat(actualColumns).as(translation).isEqualTo(columns);
    List<String> actual =
        actualRows.stream()
            .map(row -> row.stream().map(LegacyCase::canonical).collect(joining(" | ")))
            .toList();
    if (legacy.substring(legacy.lastIndexOf(')') + 1).contains("ORDER BY")) {
      assertThat(actual).as(translation).isEqualTo(rows);
    } else {
      assertThat(actual).as(translation).containsExactlyInAnyOrderElementsOf(rows);
    }
  }

  private static String canonical(String cell) {
    if (cell == null) {
      return "NULL";
    }
    if (cell.matches("-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?")) {
      return new BigDecimal(cell).stripTrailingZeros().toPlainString();
    }
    return cell.replaceFirst("^(\\S+)[T ](\\d\\d:\\d\\d:\\d\\d)(Z|\\+00| UTC)$", "$1 $2");
  }

  @Override
  public String toString() {
    return name;
  }
}

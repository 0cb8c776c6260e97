package dev.bqgate.conformance.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.ValueText;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An ANSI query to compare.
 *
 * @param written its rows as queries.sql gives them, or null to ask PostgreSQL
 */
record AnsiCase(String sql, String written) {
  /** BigQuery keeps nine fraction digits of a quotient, and PostgreSQL sixteen or more. */
  private static final BigDecimal TOLERANCE = new BigDecimal("1e-8");

  private static final Pattern INEXACT = Pattern.compile("(?i)/|avg|stddev|var_|degrees");

  static Stream<String> lines(String resource) throws IOException {
    return Resources.readLines(AnsiCase.class.getResource(resource), UTF_8).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("--"));
  }

  static List<AnsiCase> listed() throws IOException {
    return lines("queries.sql")
        .map(line -> line.split(" => ", -1))
        .map(parts -> new AnsiCase(parts[0], parts.length > 1 ? parts[1] : null))
        .toList();
  }

  /** The 22 queries, from the generator's jar. The view of the fifteenth becomes a WITH. */
  static List<AnsiCase> tpch() throws IOException {
    List<AnsiCase> cases = new ArrayList<>();
    for (int i = 1; i <= 22; i++) {
      String text =
          Resources.toString(TpchTable.class.getResource("queries/q" + i + ".sql"), UTF_8);
      String sql =
          text.replaceAll("(?m)^--.*$", "")
              .replaceFirst("(?is)CREATE (?:OR REPLACE )?VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)");
      cases.add(new AnsiCase(sql.replaceFirst("(?s);.*", "").strip(), null));
    }
    return cases;
  }

  void check(Connection gateway, Connection postgres) throws SQLException {
    List<List<String>> actual = Sql.rows(gateway, sql);
    if (written != null) {
      assertThat(actual.stream().map(row -> String.join(",", row)).collect(joining(";")))
          .as(gateway.nativeSQL(sql))
          .isEqualTo(written);
      return;
    }
    List<List<String>> expected = rowsOf(postgres);
    assertThat(actual)
        .as(gateway.nativeSQL(sql))
        .usingRecursiveComparison()
        .withEqualsForType(this::same, String.class)
        .isEqualTo(expected);
  }

  private List<List<String>> rowsOf(Connection postgres) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = postgres.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i) == null ? null : text(result, i));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static String text(ResultSet result, int column) throws SQLException {
    return switch (result.getMetaData().getColumnType(column)) {
      case Types.BIT -> Boolean.toString(result.getBoolean(column));
      case Types.TIME -> ValueText.format(SqlType.TIME, result.getObject(column, LocalTime.class));
      case Types.TIMESTAMP ->
          ValueText.format(
              SqlType.TIMESTAMP, result.getObject(column, OffsetDateTime.class).toInstant());
      default -> result.getString(column);
    };
  }

  private boolean same(String actual, String expected) {
    if (actual == null
        || expected == null
        || !expected.matches("-?\\d+(\\.\\d+)?")
        || !actual.matches("-?[\\d.]+(E-?\\d+)?")) {
      return Objects.equals(actual, expected);
    }
    BigDecimal allowed = INEXACT.matcher(sql).find() ? TOLERANCE : BigDecimal.ZERO;
    return new BigDecimal(actual).subtract(new BigDecimal(expected)).abs().compareTo(allowed) <= 0;
  }

  @Override
  public String toString() {
    return sql.replaceAll("\\s+", " ");
  }
}

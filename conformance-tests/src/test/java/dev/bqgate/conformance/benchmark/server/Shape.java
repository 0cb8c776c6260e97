package dev.bqgate.conformance.benchmark.server;

import com.google.common.collect.Iterables;
import dev.bqgate.conformance.support.Tpch;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import io.trino.tpch.TpchTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/** The tables of the benchmark. Each repeats a block of distinct rows. */
public enum Shape {
  NARROW(16_000, 8000),
  /** TPC-H's lineitem. */
  WIDE(16_000, 4000),
  NESTED(8000, 4000),
  /** Long strings outside ASCII. */
  TEXT(4000, 1000),
  /** Nine cells in ten are NULL. */
  NULLS(16_000, 8000),
  COLUMNS500(1000, 200);

  private static final List<SqlType> MIXED =
      List.of(SqlType.INT64, SqlType.STRING, SqlType.FLOAT64, SqlType.TIMESTAMP);
  private static final SqlType PARTS =
      new SqlType.Array(
          new SqlType.Struct(
              List.of(Field.of("part", SqlType.STRING), Field.of("qty", SqlType.INT64))));
  private static final int[] LETTERS = "東京大阪éüßжщΩ😀 abc".codePoints().toArray();

  final int blockRows;
  final int batchRows;

  Shape(int blockRows, int batchRows) {
    this.blockRows = blockRows;
    this.batchRows = batchRows;
  }

  /** The name under which the server gives this many rows. */
  public String table(long rows) {
    return name().toLowerCase(Locale.ROOT) + "_" + rows;
  }

  public List<Field> fields() {
    return switch (this) {
      case NARROW -> mixed(4);
      case WIDE -> Tpch.fields(TpchTable.LINE_ITEM);
      case NESTED -> List.of(Field.of("id", SqlType.INT64), Field.of("parts", PARTS));
      case TEXT ->
          List.of(
              Field.of("id", SqlType.INT64),
              Field.of("title", SqlType.STRING),
              Field.of("body", SqlType.STRING));
      case NULLS -> mixed(16);
      case COLUMNS500 -> mixed(500);
    };
  }

  public List<List<Object>> block() {
    List<List<Object>> rows = new ArrayList<>();
    if (this == WIDE) {
      Iterables.limit(Tpch.rows(TpchTable.LINE_ITEM, 1), blockRows).forEach(rows::add);
      return rows;
    }
    Random random = new Random(name().hashCode());
    List<Field> fields = fields();
    for (int i = 0; i < blockRows; i++) {
      rows.add(
          fields.stream()
              .map(
                  field ->
                      this == NULLS && random.nextInt(10) > 0 ? null : value(field.type(), random))
              .toList());
    }
    return rows;
  }

  private Object value(SqlType type, Random random) {
    return switch (type.kind()) {
      case INT64 -> (long) random.nextInt(10_000_000);
      case FLOAT64 -> random.nextInt(1_000_000) / 100.0;
      case TIMESTAMP -> Instant.ofEpochMilli(1_700_000_000_000L + random.nextLong(30_000_000_000L));
      case ARRAY ->
          IntStream.range(0, random.nextInt(5))
              .mapToObj(i -> List.of(value(SqlType.STRING, random), value(SqlType.INT64, random)))
              .toList();
      default -> this == TEXT ? longText(random) : "customer-" + random.nextInt(100_000);
    };
  }

  private static String longText(Random random) {
    int[] letters =
        random.ints(100 + random.nextInt(200), 0, LETTERS.length).map(i -> LETTERS[i]).toArray();
    return new String(letters, 0, letters.length);
  }

  private static List<Field> mixed(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> Field.of("col_" + i, MIXED.get(i % MIXED.size())))
        .toList();
  }
}

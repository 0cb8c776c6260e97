package dev.bqgate.sandbox.engine.store;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the SQL for the logical size of values, by BigQuery's published sizes. NULL has none. */
public final class Sizes {
  private Sizes() {}

  public static String ofRow(List<Field> fields, List<String> values, Collection<Integer> indexes) {
    return indexes.stream()
        .map(i -> of(fields.get(i).type(), values.get(i)))
        .collect(joining(", ", "list_sum([0, ", "])"));
  }

  private static String of(SqlType type, String value) {
    return switch (type.kind()) {
      case BOOL -> fixed(value, 1);
      case INT64, FLOAT64, DATE, TIME, DATETIME, TIMESTAMP -> fixed(value, 8);
      case NUMERIC, INTERVAL, RANGE -> fixed(value, 16);
      case BIGNUMERIC -> fixed(value, 32);
      case STRING, JSON, GEOGRAPHY -> "2 + strlen(" + value + ")";
      case BYTES -> "2 + length(" + value + ")";
      case ARRAY ->
          "list_sum(list_transform(%s, lambda e: %s))"
              .formatted(value, of(((SqlType.Array) type).element(), "e"));
      case STRUCT -> {
        List<Field> fields = ((SqlType.Struct) type).fields();
        List<Integer> all = IntStream.range(0, fields.size()).boxed().toList();
        yield ofRow(fields, Lists.transform(all, i -> Encoding.field(value, i)), all);
      }
    };
  }

  private static String fixed(String value, int size) {
    return "CASE WHEN " + value + " IS NOT NULL THEN " + size + " END";
  }
}

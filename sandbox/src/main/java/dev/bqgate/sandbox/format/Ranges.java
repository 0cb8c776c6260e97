package dev.bqgate.sandbox.format;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The record that stands for a RANGE in JSON, Avro, Arrow and protocol buffers. */
public final class Ranges {
  private Ranges() {}

  public static List<Field> fields(SqlType range) {
    SqlType element = ((SqlType.Range) range).element();
    return List.of(Field.of("start", element), Field.of("end", element));
  }

  public static List<?> toRecord(Object range) {
    return Arrays.<@Nullable Object>asList(
        ((RangeValue) range).start(), ((RangeValue) range).end());
  }

  public static RangeValue fromRecord(List<?> bounds) {
    return new RangeValue(bounds.get(0), bounds.get(1));
  }
}

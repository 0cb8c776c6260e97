package dev.bqgate.gateway.transfer.exporting;

import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.Column;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;

/** Which key columns hold NULLs and what values they span, noted as the rows pass. */
final class KeyProfile {
  private static final Set<TypeKind> PARTITION_KINDS =
      EnumSet.of(TypeKind.INT64, TypeKind.DATE, TypeKind.DATETIME, TypeKind.TIMESTAMP);

  private final List<Field> keys;
  private final Set<Field> withNull = new HashSet<>();
  private final Map<Field, LongSummaryStatistics> spans = new HashMap<>();

  KeyProfile(List<Field> keys) {
    this.keys = keys;
  }

  void add(List<Field> fields, Batch batch) {
    for (Field key : keys) {
      Column column = batch.column(Field.indexOf(fields, key.name()));
      boolean spanned = PARTITION_KINDS.contains(column.kind());
      LongSummaryStatistics span =
          spans.computeIfAbsent(key, unused -> new LongSummaryStatistics());
      boolean sawNull = false;
      for (int row = 0; row < batch.rowCount(); row++) {
        if (column.isNull(row)) {
          sawNull = true;
        } else if (spanned) {
          span.accept(column.kind() == TypeKind.DATE ? column.getDays(row) : column.getLong(row));
        }
      }
      if (sawNull) {
        withNull.add(key);
      }
    }
  }

  boolean hasNull(Field key) {
    return withNull.contains(key);
  }

  /** A condition, of constants so that it prunes, that holds for each value that the key had. */
  String span(Field key, String column) {
    LongSummaryStatistics span = spans.get(key);
    if (span == null || span.getCount() == 0) {
      return column + " IS NULL";
    }
    String between =
        "%s BETWEEN %s AND %s"
            .formatted(column, literal(key, span.getMin()), literal(key, span.getMax()));
    return hasNull(key) ? "(%s OR %s IS NULL)".formatted(between, column) : between;
  }

  private static String literal(Field key, long value) {
    return Literals.of(
        key.type(),
        switch (key.type().kind()) {
          case DATE -> LocalDate.ofEpochDay(value);
          case DATETIME -> Micros.toDateTime(value);
          case TIMESTAMP -> Micros.toInstant(value);
          default -> value;
        });
  }
}

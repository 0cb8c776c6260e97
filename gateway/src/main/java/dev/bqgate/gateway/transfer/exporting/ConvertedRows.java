package dev.bqgate.gateway.transfer.exporting;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.driver.batch.Column;
import dev.bqgate.driver.batch.ColumnBuilder;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source's rows as the target's columns: picked by name, and converted exactly. */
final class ConvertedRows implements BatchStream {
  /** How one column is filled. It has no conversion if the source's cells will do. */
  private record Filling(Field field, int sourceIndex, @Nullable Conversion conversion) {}

  private final BatchStream source;
  private final List<Field> fields;
  private final List<Filling> fillings = new ArrayList<>();

  ConvertedRows(BatchStream source, List<Field> fields, @Nullable ZoneId zone) throws SQLException {
    this.source = source;
    this.fields = fields;
    for (Field field : fields) {
      int index = Field.indexOf(source.fields(), field.name());
      SqlType from = source.fields().get(index).type();
      Conversion conversion = Conversion.of(from, field.type(), zone);
      if (conversion == null) {
        boolean zoned =
            Set.of(TypeKind.DATETIME, TypeKind.TIMESTAMP)
                .containsAll(List.of(from.kind(), field.type().kind()));
        throw SqlState.CANNOT_CONVERT.error(
            "Column %s is %s in the source but %s in the target. %s"
                .formatted(
                    field.name(),
                    from,
                    field.type(),
                    zoned
                        ? "Set timezone to the zone of the times that have none."
                        : "Cast it in an export_query."));
      }
      fillings.add(
          new Filling(field, index, Conversion.isNeedless(from, field.type()) ? null : conversion));
    }
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public @Nullable Batch next() throws SQLException {
    Batch batch = source.next();
    if (batch == null) {
      return null;
    }
    List<Column> columns = new ArrayList<>();
    for (Filling filling : fillings) {
      Column column = batch.column(filling.sourceIndex());
      columns.add(
          filling.conversion() == null
              ? column
              : convert(filling.field(), filling.conversion(), column, batch.rowCount()));
    }
    return new Batch(batch.rowCount(), columns);
  }

  private static Column convert(Field field, Conversion conversion, Column column, int rows)
      throws SQLException {
    ColumnBuilder converted = new ColumnBuilder(field.type());
    try {
      for (int row = 0; row < rows; row++) {
        converted.append(column.isNull(row) ? null : conversion.apply(column, row));
      }
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw SqlState.CANNOT_CONVERT.error(
          "Column %s: %s.".formatted(field.name(), e.getMessage()), e);
    }
    return converted.build();
  }

  @Override
  public void close() {
    source.close();
  }
}

package dev.bqgate.gateway.planner;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchStream;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query's rows under the user's own column labels, which a database may not have accepted. */
final class LabelledRows implements BatchStream {
  private final BatchStream rows;
  private final List<Field> fields;

  LabelledRows(BatchStream rows, List<String> labels) {
    this.rows = rows;
    this.fields = relabel(rows.fields(), labels);
  }

  static List<Field> relabel(List<Field> fields, List<String> labels) {
    return IntStream.range(0, fields.size())
        .mapToObj(i -> Field.of(labels.get(i), fields.get(i).type()))
        .toList();
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public @Nullable Batch next() throws SQLException {
    return rows.next();
  }

  @Override
  public void close() {
    rows.close();
  }
}

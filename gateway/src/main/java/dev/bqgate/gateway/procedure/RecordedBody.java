package dev.bqgate.gateway.procedure;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.gateway.state.Run;
import dev.bqgate.gateway.state.RunStatus;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Surrounds a body that moves data with its entry in the run history. */
final class RecordedBody implements Procedure.Body {
  private static final List<Field> LEADING =
      List.of(
          Field.of("run_id", SqlType.STRING),
          Field.of("status", SqlType.STRING),
          Field.of("rows_read", SqlType.INT64),
          Field.of("rows_written", SqlType.INT64),
          Field.of("bytes_read", SqlType.INT64),
          Field.of("bytes_billed", SqlType.INT64));

  private final List<Field> columns = new ArrayList<>(LEADING);
  private final Procedure.RunBody body;

  RecordedBody(List<Field> declared, Procedure.RunBody body) {
    columns.addAll(declared);
    columns.add(Field.of("notes", SqlType.STRING));
    this.body = body;
  }

  List<Field> columns() {
    return List.copyOf(columns);
  }

  @Override
  public BatchStream call(Call call) throws SQLException {
    Run run =
        call.state()
            .runs()
            .start(
                call.arguments().procedure().name(),
                call.arguments().toString(),
                call.caller().name(),
                call.scheduled(),
                call.cancellation());
    List<? extends @Nullable Object> declared;
    try {
      declared = body.call(call, run);
    } catch (SQLException | RuntimeException | Error e) {
      run.fail(e);
      throw e;
    }
    run.succeed();

    List<@Nullable Object> row = new ArrayList<>();
    row.addAll(List.of(run.id(), RunStatus.SUCCEEDED.label()));
    row.addAll(List.of(run.rowsRead(), run.rowsWritten(), run.bytesRead(), run.bytesBilled()));
    row.addAll(declared);
    row.add(run.notes().isEmpty() ? null : String.join(" ", run.notes()));
    return BatchStream.ofRows(columns, List.of(row));
  }
}

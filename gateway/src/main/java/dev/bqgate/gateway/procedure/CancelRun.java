package dev.bqgate.gateway.procedure;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.access.Role;
import dev.bqgate.gateway.state.RunRecord;
import dev.bqgate.gateway.state.Runs;
import java.sql.SQLException;
import java.util.List;

/** {@code CALL bqgate.cancel_run(…)}. */
final class CancelRun {
  private static final Argument<String> RUN_ID =
      Argument.text("run_id", "The run, from `bqgate.runs`. Another user's needs the admin role.")
          .required();

  static final Procedure PROCEDURE =
      Procedure.named("cancel_run", Role.WRITER, "Asks a run to stop, on whichever gateway it is.")
          .taking(RUN_ID)
          .returning(Field.of("run_id", SqlType.STRING), Field.of("status", SqlType.STRING))
          .example("'20260701_090000_3fa85f64c1d2'")
          .givingRow(CancelRun::cancel);

  private CancelRun() {}

  private static List<String> cancel(Call call) throws SQLException {
    String id = call.get(RUN_ID);
    Runs runs = call.state().runs();
    if (!find(runs, id).owner().equals(call.caller().name())) {
      call.caller().require(Role.ADMIN, "cancel another user's run");
    }
    return List.of(id, runs.cancel(id) ? "cancelling" : find(runs, id).status().label());
  }

  private static RunRecord find(Runs runs, String id) throws SQLException {
    return runs.find(id)
        .orElseThrow(() -> SqlState.NOT_FOUND.error("bqgate.runs has no run " + id + "."));
  }
}

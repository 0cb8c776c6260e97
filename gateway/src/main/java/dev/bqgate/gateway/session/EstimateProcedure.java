package dev.bqgate.gateway.session;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.driver.backend.Backend;
import dev.bqgate.driver.backend.Description;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.bigquery.query.Estimate;
import dev.bqgate.gateway.access.Caller;
import dev.bqgate.gateway.access.Role;
import dev.bqgate.gateway.planner.Planner;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Procedure;
import java.sql.SQLException;

/** {@code CALL bqgate.estimate(…)}. */
public final class EstimateProcedure {
  private static final Argument<String> QUERY =
      Argument.text("query", "The statement, in the connection's dialect.").required();

  private EstimateProcedure() {}

  public static Procedure of(Planner planner) {
    return Procedure.named(
            "estimate", Role.READER, "Gives the bytes that a statement would scan, from a dry run.")
        .taking(QUERY)
        .returning(Estimate.COLUMNS.toArray(Field[]::new))
        .example("query => 'SELECT * FROM sales.orders'")
        .givingRow(
            call -> Estimate.row(dryRun(call.get(QUERY), call.caller(), planner).statistics()));
  }

  private static Description dryRun(String sql, Caller caller, Planner planner)
      throws SQLException {
    Request request = Request.of(sql);
    try (Backend bigQuery = caller.bigQuery().backend()) {
      return planner.handles(request, caller)
          ? planner.describe(request, caller, bigQuery)
          : bigQuery.describe(request);
    }
  }
}

package dev.bqgate.gateway.planner;

import dev.bqgate.driver.backend.Backend;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Description;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.Results;
import dev.bqgate.driver.backend.SqlState;
import java.sql.SQLException;
import java.util.List;

/** A statement that the planner has checked and can run. */
interface Plan {
  Results execute(Cancellation cancellation) throws SQLException;

  Description describe() throws SQLException;

  String nativeSql() throws SQLException;

  default long[] executeBatch(List<List<Parameter>> sets, Cancellation cancellation)
      throws SQLException {
    throw SqlState.NOT_SUPPORTED.error(
        "Only INSERT, UPDATE and DELETE take a batch of parameters.");
  }

  /** GoogleSQL that goes to BigQuery as it is. */
  record Forwarded(Request request, Backend bigQuery) implements Plan {
    @Override
    public Results execute(Cancellation cancellation) throws SQLException {
      return bigQuery.execute(request, cancellation);
    }

    @Override
    public Description describe() throws SQLException {
      return bigQuery.describe(request);
    }

    @Override
    public String nativeSql() {
      return request.sql();
    }
  }
}

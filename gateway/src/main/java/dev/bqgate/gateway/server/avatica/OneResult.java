package dev.bqgate.gateway.server.avatica;

import dev.bqgate.driver.backend.Backend;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Catalog;
import dev.bqgate.driver.backend.Description;
import dev.bqgate.driver.backend.Identity;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.Result;
import dev.bqgate.driver.backend.Results;
import dev.bqgate.driver.backend.Statistics;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stock client reads one result, so a script gives its last rows or the sum of its counts. */
record OneResult(Backend session) implements Backend {

  @Override
  public Results execute(Request request, Cancellation cancellation) throws SQLException {
    Result.Rows last = null;
    long count = 0;
    try (Results results = session.execute(request, cancellation)) {
      for (Result result = results.next(); result != null; result = results.next()) {
        if (result instanceof Result.Rows rows) {
          discard(last);
          last = rows;
        } else {
          count += ((Result.Count) result).rows();
        }
      }
    } catch (SQLException e) {
      discard(last);
      throw e;
    }
    return Results.of(last != null ? last : new Result.Count(count, Statistics.NONE));
  }

  private static void discard(Result.@Nullable Rows rows) {
    if (rows != null) {
      rows.batches().close();
    }
  }

  @Override
  public long[] executeBatch(Request request, List<List<Parameter>> sets, Cancellation cancellation)
      throws SQLException {
    return session.executeBatch(request, sets, cancellation);
  }

  @Override
  public Description describe(Request request) throws SQLException {
    return session.describe(request);
  }

  @Override
  public String nativeSql(Request request) throws SQLException {
    return session.nativeSql(request);
  }

  @Override
  public Catalog catalog() {
    return session.catalog();
  }

  @Override
  public Identity identity() throws SQLException {
    return session.identity();
  }

  @Override
  public void commit() throws SQLException {
    session.commit();
  }

  @Override
  public void rollback() throws SQLException {
    session.rollback();
  }

  @Override
  public void ping() throws SQLException {
    session.ping();
  }

  @Override
  public void close() throws SQLException {
    session.close();
  }
}

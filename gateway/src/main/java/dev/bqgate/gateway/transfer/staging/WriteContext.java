package dev.bqgate.gateway.transfer.staging;

import dev.bqgate.dialect.type.TableName;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.bigquery.BigQueryClient;
import dev.bqgate.driver.option.Options;
import dev.bqgate.gateway.access.Caller;
import dev.bqgate.gateway.cloudstorage.CloudStorage;
import dev.bqgate.gateway.state.Run;
import dev.bqgate.gateway.state.State;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * For whom, and as whom, a write is made.
 *
 * @param serviceAccount the account that the client acts as, if it is not the gateway's own
 * @param run counts the jobs; null for a statement that is no run
 * @param jobProject null for the connection's billing project
 * @param stagingDataset null for the target's own
 * @param lockName the target lock that the caller holds, if any
 */
public record WriteContext(
    Caller caller,
    BigQueryClient client,
    @Nullable String serviceAccount,
    State state,
    Cancellation cancellation,
    @Nullable Run run,
    @Nullable String jobProject,
    Map<String, String> labels,
    @Nullable String stagingDataset,
    @Nullable String lockName) {

  public static WriteContext of(Caller caller, State state, Cancellation cancellation)
      throws SQLException {
    return new WriteContext(
        caller,
        caller.bigQuery(),
        caller.settings().get(Options.IMPERSONATE).orElse(null),
        state,
        cancellation,
        null,
        null,
        Map.of(),
        null,
        null);
  }

  public WriteContext holding(String lock) {
    return new WriteContext(
        caller,
        client,
        serviceAccount,
        state,
        cancellation,
        run,
        jobProject,
        labels,
        stagingDataset,
        lock);
  }

  public WriteContext as(String account) throws SQLException {
    return new WriteContext(
        caller,
        caller.bigQueryAs(account),
        account,
        state,
        cancellation,
        run,
        jobProject,
        labels,
        stagingDataset,
        lockName);
  }

  /** The same write, which only the given cancellation stops. */
  public WriteContext stoppedBy(Cancellation other) {
    return new WriteContext(
        caller,
        client,
        serviceAccount,
        state,
        other,
        run,
        jobProject,
        labels,
        stagingDataset,
        lockName);
  }

  /** Completes a table's name with the connection's project and dataset. */
  public TableName table(String path) throws SQLException {
    try {
      return TableName.parse(path, client.namespace().project(), client.namespace().dataset());
    } catch (IllegalArgumentException e) {
      throw SqlState.INVALID_ARGUMENT.error(String.valueOf(e.getMessage()), e);
    }
  }

  public CloudStorage storage() throws SQLException {
    return new CloudStorage(client, cancellation);
  }

  public JobRunner jobs() {
    return new JobRunner(this);
  }
}

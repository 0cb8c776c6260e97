package dev.bqgate.gateway.transfer.importing.source;

import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobReference;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.bigquery.BigQueryClient;
import dev.bqgate.driver.bigquery.job.Jobs;
import dev.bqgate.driver.bigquery.transport.Endpoints;
import dev.bqgate.driver.bigquery.transport.ServiceError;
import dev.bqgate.driver.option.Service;
import dev.bqgate.driver.option.Settings;
import dev.bqgate.gateway.access.Callers;
import dev.bqgate.gateway.access.Login;
import dev.bqgate.gateway.access.User;
import dev.bqgate.gateway.cloudstorage.CloudStorage;
import dev.bqgate.gateway.cloudstorage.ObjectName;
import dev.bqgate.gateway.state.State;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The temporary tables and files of one user's imports. Each is noted in the state, with the job
 * that makes it, before that job starts, so that it can be removed after a crash too.
 */
public final class Leftovers {
  private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);

  /** The name is that of a table, or the start of the names of files. */
  private record Entry(String runId, String name, JobReference job) {}

  private final State state;
  private final String owner;
  private final BigQueryClient client;

  Leftovers(State state, String owner, BigQueryClient client) {
    this.state = state;
    this.owner = owner;
    this.client = client;
  }

  /** Removes in the background what ended runs have left, each with its owner's rights. */
  public static void sweepAll(State state, Callers callers, Settings gateway) throws SQLException {
    String sql = "SELECT DISTINCT owner FROM import_leftovers WHERE endpoint = ?";
    for (String owner : state.tables().query(sql, row -> row.getString(1), endpoint(gateway))) {
      Login login =
          owner.equals(User.ADMIN) ? Login.owner("recovery") : Login.user(owner, "recovery");
      Background.execute(
          () -> {
            try {
              new Leftovers(state, owner, callers.of(login, gateway, List.of()).bigQuery())
                  .sweep("");
            } catch (SQLException e) {
              LOG.warn("Cannot clean up after the imports of {}: {}", owner, e.getMessage());
            }
          });
    }
  }

  // An embedded connection may bring its own service, which no other one can clean up.
  private static String endpoint(Settings settings) throws SQLException {
    return new Endpoints(settings).of(Service.BIGQUERY).toString();
  }

  void expect(String runId, String name, JobReference job) throws SQLException {
    state
        .tables()
        .update(
            "INSERT INTO import_leftovers VALUES (?, ?, ?, ?, ?, ?, ?)",
            runId,
            name,
            owner,
            endpoint(client.settings()),
            job.getProjectId(),
            job.getLocation(),
            job.getJobId());
  }

  /** Removes those of one run and of every run that has ended. Gives that run's that remain. */
  List<String> sweep(String runId) {
    List<String> remaining = new ArrayList<>();
    for (Entry entry : entries()) {
      boolean own = entry.runId().equals(runId);
      try {
        if (own || !state.runs().isAlive(entry.runId())) {
          remove(entry);
        }
      } catch (SQLException e) {
        LOG.warn("Cannot remove {} yet: {}", entry.name(), e.getMessage());
        if (own) {
          remaining.add(entry.name());
        }
      }
    }
    return remaining;
  }

  private List<Entry> entries() {
    try {
      return state
          .tables()
          .query(
              "SELECT * FROM import_leftovers WHERE owner = ? AND endpoint = ?",
              Leftovers::read,
              owner,
              endpoint(client.settings()));
    } catch (SQLException e) {
      LOG.warn("Cannot look for temporary tables and files: {}", e.getMessage());
      return List.of();
    }
  }

  private static Entry read(ResultSet row) throws SQLException {
    JobReference job =
        new JobReference()
            .setProjectId(row.getString("job_project"))
            .setLocation(row.getString("job_location"))
            .setJobId(row.getString("job_id"));
    return new Entry(row.getString("run_id"), row.getString("name"), job);
  }

  private void remove(Entry entry) throws SQLException {
    // A cancelled run tidies up too.
    Cancellation never = new Cancellation();
    Optional<Job> job = client.jobs().find(entry.job(), never);
    if (job.isPresent()) {
      if (!Jobs.isDone(job.get())) {
        client.jobs().cancel(entry.job());
      }
      boolean failed = Jobs.failure(client.jobs().awaitEnd(job.get(), never)).isPresent();
      try {
        delete(entry.name(), never);
      } catch (SQLException e) {
        // A job that failed where the account has no rights has left nothing there.
        if (!ServiceError.hasReason(e, "notFound")
            && !(failed && SqlState.ACCESS_DENIED.matches(e))) {
          throw e;
        }
      }
    }
    state
        .tables()
        .update(
            "DELETE FROM import_leftovers WHERE run_id = ? AND name = ?",
            entry.runId(),
            entry.name());
  }

  private void delete(String name, Cancellation cancellation) throws SQLException {
    if (ObjectName.isUri(name)) {
      new CloudStorage(client, cancellation).deleteAll(ObjectName.parse(name));
    } else {
      TableName table = TableName.parse(name, "", null);
      client
          .rest()
          .call(
              api -> api.tables().delete(table.project(), table.dataset(), table.table()),
              cancellation);
    }
  }
}

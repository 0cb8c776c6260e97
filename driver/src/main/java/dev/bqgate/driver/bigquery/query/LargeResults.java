package dev.bqgate.driver.bigquery.query;

import com.google.api.services.bigquery.model.Dataset;
import com.google.api.services.bigquery.model.DatasetReference;
import com.google.api.services.bigquery.model.JobConfiguration;
import com.google.api.services.bigquery.model.TableReference;
import dev.bqgate.dialect.syntax.StatementKind;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.bigquery.transport.Rest;
import dev.bqgate.driver.bigquery.transport.ServiceError;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Settings;
import java.sql.SQLException;
import java.util.UUID;

/** Sends results to a named table, where the settings ask for that. */
final class LargeResults {
  private static final String DEFAULT_DATASET = "_bqgate_results";

  private LargeResults() {}

  /** A transaction cannot write such a table, so statements in a session never do. */
  static boolean apply(Query query, SessionUse session) {
    Settings settings = query.settings();
    return query.kind() == StatementKind.QUERY
        && session.isNone()
        && (settings.has(Options.LARGE_RESULT_DATASET)
            || settings.has(Options.LARGE_RESULT_TABLE)
            || (query.legacy() && settings.get(Options.ALLOW_LARGE_RESULTS)));
  }

  static void addDestination(
      Query query, SessionUse session, JobConfiguration configuration, Cancellation cancellation)
      throws SQLException {
    if (!apply(query, session)) {
      return;
    }
    String dataset = query.settings().get(Options.LARGE_RESULT_DATASET).orElse(DEFAULT_DATASET);
    createIfMissing(query, dataset, configuration, cancellation);
    String table =
        query
            .settings()
            .get(Options.LARGE_RESULT_TABLE)
            .orElse("bqgate_" + UUID.randomUUID().toString().replace("-", ""));
    configuration
        .getQuery()
        .setDestinationTable(
            new TableReference()
                .setProjectId(query.account().jobProject())
                .setDatasetId(dataset)
                .setTableId(table))
        .setWriteDisposition("WRITE_TRUNCATE")
        .setAllowLargeResults(query.legacy() ? true : null);
  }

  private static void createIfMissing(
      Query query, String name, JobConfiguration configuration, Cancellation cancellation)
      throws SQLException {
    Rest rest = query.account().services().rest();
    String project = query.account().jobProject();
    if (rest.find(api -> api.datasets().get(project, name), cancellation).isPresent()) {
      return;
    }
    Dataset dataset =
        new Dataset()
            .setDatasetReference(new DatasetReference().setProjectId(project).setDatasetId(name))
            .setLocation(
                query.jobs().dryRun(configuration, cancellation).getJobReference().getLocation())
            .setDefaultTableExpirationMs(
                query.settings().positive(Options.LARGE_RESULT_EXPIRATION).toMillis());
    try {
      rest.call(api -> api.datasets().insert(project, dataset), cancellation);
    } catch (SQLException e) {
      if (!ServiceError.hasReason(e, "duplicate")) {
        throw e;
      }
    }
  }
}

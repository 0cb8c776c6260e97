package dev.bqgate.gateway.transfer.importing.source;

import com.google.api.services.bigquery.model.Dataset;
import com.google.api.services.bigquery.model.DatasetReference;
import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobConfiguration;
import com.google.api.services.bigquery.model.JobConfigurationExtract;
import com.google.api.services.bigquery.model.JobReference;
import com.google.api.services.bigquery.model.Table;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.driver.bigquery.BigQueryClient;
import dev.bqgate.driver.bigquery.job.Schemas;
import dev.bqgate.driver.bigquery.transport.ServiceError;
import dev.bqgate.gateway.cloudstorage.CloudStorage;
import dev.bqgate.gateway.cloudstorage.ObjectName;
import dev.bqgate.gateway.cloudstorage.StoredObject;
import dev.bqgate.gateway.procedure.Call;
import dev.bqgate.gateway.state.Run;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The temporary table and the temporary files of one run. */
final class Staging implements AutoCloseable {
  private static final Duration LIFETIME = Duration.ofDays(1);

  private final Source source;
  private final Call call;
  private final Run run;
  private final BigQueryClient client;
  private final Cancellation cancellation;
  private final Leftovers leftovers;

  Staging(Source source, Call call, Run run) {
    this.source = source;
    this.call = call;
    this.run = run;
    this.client = source.client;
    this.cancellation = call.cancellation();
    this.leftovers = new Leftovers(call.state(), call.caller().name(), client);
  }

  /** Runs the portion's query into a table, which no limit on the size of a result applies to. */
  Table query(Portion portion) throws SQLException {
    run.setProgress("querying");
    String location = source.dryRun(portion).getJobReference().getLocation();
    Optional<String> dataset = call.find(SourceArguments.TEMP_DATASET);
    TableName name =
        new TableName(
            client.jobs().project(),
            dataset.isPresent() ? dataset.get() : ownDataset(location),
            call.get(SourceArguments.TEMP_TABLE) + "_" + run.id());
    source.setCostAside(source.request(portion));
    JobConfiguration job = source.job(portion);
    job.getQuery()
        .setDestinationTable(Schemas.toReference(name))
        .setAllowLargeResults(job.getQuery().getUseLegacySql() ? true : null);
    runJob(job, location, name.toString());

    Table made = client.tables().get(name, cancellation);
    if (made.getExpirationTime() == null) {
      Table expiry = new Table().setExpirationTime(made.getCreationTime() + LIFETIME.toMillis());
      client
          .rest()
          .call(
              api -> api.tables().patch(name.project(), name.dataset(), name.table(), expiry),
              cancellation);
    }
    return made;
  }

  /** A dataset that consoles hide and whose tables expire, made when it is first needed. */
  private String ownDataset(String location) throws SQLException {
    String project = client.jobs().project();
    String name = "_bqgate_imports_" + location.toLowerCase(Locale.ROOT).replace('-', '_');
    Dataset dataset =
        new Dataset()
            .setDatasetReference(new DatasetReference().setProjectId(project).setDatasetId(name))
            .setLocation(location)
            .setDefaultTableExpirationMs(LIFETIME.toMillis());
    try {
      client.rest().call(api -> api.datasets().insert(project, dataset), cancellation);
    } catch (SQLException e) {
      if (SqlState.ACCESS_DENIED.matches(e)) {
        throw SqlState.ACCESS_DENIED.error(
            "The result needs a temporary table. Give temp_dataset, a dataset in %s that the account may write to."
                .formatted(location),
            e);
      }
      if (!ServiceError.hasReason(e, "duplicate")) {
        throw e;
      }
    }
    return name;
  }

  /** The rows of a table, by way of files in Cloud Storage. */
  BatchStream extract(Table table) throws SQLException {
    run.setProgress("extracting");
    ObjectName prefix =
        new ObjectName(
                call.get(SourceArguments.GCS_BUCKET), call.get(SourceArguments.GCS_PATH_PREFIX))
            .plus(run.id() + "-");
    JobConfigurationExtract extract =
        new JobConfigurationExtract()
            .setSourceTable(table.getTableReference())
            .setDestinationUris(List.of(prefix + "*.jsonl.gz"))
            .setDestinationFormat("NEWLINE_DELIMITED_JSON")
            .setCompression("GZIP");
    Job job =
        runJob(new JobConfiguration().setExtract(extract), table.getLocation(), prefix.toString());

    CloudStorage storage = new CloudStorage(client, cancellation);
    List<StoredObject> files = storage.list(prefix);
    long written = job.getStatistics().getExtract().getDestinationUriFileCounts().get(0);
    if (files.size() != written) {
      throw SqlState.WRONG_STATE.error(
          "BigQuery wrote %d files to %s*, but %d are there."
              .formatted(written, prefix, files.size()));
    }
    return new ExtractedRows(
        Schemas.toFields(table.getSchema()), files.stream().map(storage::open).iterator());
  }

  private Job runJob(JobConfiguration job, String location, String product) throws SQLException {
    JobReference id = client.jobs().newReference().setLocation(location);
    leftovers.expect(run.id(), product, id);
    run.addJob(id.getJobId());
    return client.jobs().run(id, job, cancellation);
  }

  @Override
  public void close() {
    for (String name : leftovers.sweep(run.id())) {
      run.note("Could not remove " + name + ". A later run will try again.");
    }
  }
}

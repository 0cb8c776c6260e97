package dev.bqgate.driver.bigquery.legacy;

import static dev.bqgate.driver.bigquery.job.Schemas.toFields;
import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableList;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.schema.Schemas;
import dev.bqgate.dialect.legacy.schema.TablePath;
import dev.bqgate.dialect.legacy.schema.TableSchema;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.bigquery.transport.Rest;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives the translator the schemas of real tables. */
public final class RestSchemas implements Schemas {

  /** Carries a failed request through the translator, which knows nothing of SQLException. */
  private static final class RequestFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final SQLException failure;

    RequestFailure(SQLException failure) {
      super(failure);
      this.failure = failure;
    }
  }

  private final Rest rest;
  private final String project;
  private final @Nullable String dataset;
  private final Cancellation cancellation;
  private boolean missedTable;

  /** The project and dataset are those of names that have none. */
  public RestSchemas(
      Rest rest, String project, @Nullable String dataset, Cancellation cancellation) {
    this.rest = rest;
    this.project = project;
    this.dataset = dataset;
    this.cancellation = cancellation;
  }

  /** Runs the translator, and throws its refusal or a failed request as an SQLException. */
  public <T> T run(Function<? super Schemas, T> work) throws SQLException {
    missedTable = false;
    try {
      return work.apply(this);
    } catch (RequestFailure e) {
      throw e.failure;
    } catch (TranslationException e) {
      throw (missedTable ? SqlState.NOT_FOUND : SqlState.INVALID_QUERY)
          .error(String.valueOf(e.getMessage()), e);
    }
  }

  /** What the translator needs from a table's REST description. */
  public static TableSchema schemaOf(Table table) {
    // A view is legacy unless it says otherwise.
    boolean legacyView =
        table.getView() != null && requireNonNullElse(table.getView().getUseLegacySql(), true);
    TableSchema.Partitioning partitioning = null;
    if (table.getTimePartitioning() != null) {
      partitioning = new TableSchema.Partitioning(table.getTimePartitioning().getField(), 0);
    } else if (table.getRangePartitioning() != null) {
      partitioning =
          new TableSchema.Partitioning(
              table.getRangePartitioning().getField(),
              table.getRangePartitioning().getRange().getInterval());
    }
    return new TableSchema(
        toFields(table.getSchema()), legacyView ? table.getView().getQuery() : null, partitioning);
  }

  @Override
  public Optional<TableSchema> table(TablePath path) {
    try {
      String datasetId = datasetOf(path);
      Optional<Table> table =
          rest.find(
              api -> api.tables().get(projectOf(path), datasetId, path.table()), cancellation);
      missedTable = table.isEmpty();
      return table.map(RestSchemas::schemaOf);
    } catch (SQLException e) {
      throw new RequestFailure(e);
    }
  }

  @Override
  public List<Entry> tablesStartingWith(TablePath prefix) {
    try {
      String datasetId = datasetOf(prefix);
      return rest
          .list(
              api -> api.tables().list(projectOf(prefix), datasetId),
              TableList::getTables,
              cancellation)
          .stream()
          .filter(table -> table.getTableReference().getTableId().startsWith(prefix.table()))
          .map(
              table ->
                  new Entry(
                      table.getTableReference().getTableId(),
                      isPlain(table.getType()),
                      requireNonNullElse(table.getCreationTime(), 0L)))
          .toList();
    } catch (SQLException e) {
      throw new RequestFailure(e);
    }
  }

  /** Whether a wildcard table can match a table of this REST type. */
  public static boolean isPlain(@Nullable String type) {
    return type == null || type.equals("TABLE") || type.equals("SNAPSHOT");
  }

  private String projectOf(TablePath path) {
    return requireNonNullElse(path.project(), project);
  }

  private String datasetOf(TablePath path) throws SQLException {
    String found = path.dataset() != null ? path.dataset() : dataset;
    if (found == null) {
      throw SqlState.INVALID_QUERY.error(
          "The table "
              + path
              + " has no dataset. Write [dataset."
              + path
              + "], or set DefaultDataset.");
    }
    return found;
  }
}

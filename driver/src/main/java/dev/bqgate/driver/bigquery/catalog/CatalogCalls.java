package dev.bqgate.driver.bigquery.catalog;

import com.google.api.client.json.GenericJson;
import com.google.api.services.bigquery.model.DatasetList;
import com.google.api.services.bigquery.model.ListRoutinesResponse;
import com.google.api.services.bigquery.model.ProjectList;
import com.google.api.services.bigquery.model.Routine;
import com.google.api.services.bigquery.model.RoutineReference;
import com.google.api.services.bigquery.model.TableList;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Catalog;
import dev.bqgate.driver.bigquery.transport.Rest;
import dev.bqgate.driver.bigquery.transport.ServiceError;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The catalog's REST calls, within the rate limit. What does not exist is absent. */
final class CatalogCalls {
  private static final Pattern DATASET_NAME = Pattern.compile("\\w+");
  private static final Pattern TABLE_NAME =
      Pattern.compile("[\\p{L}\\p{M}\\p{N}\\p{Pc}\\p{Pd}\\p{Zs}]+");

  private final Rest rest;
  private final RateLimit limit;

  CatalogCalls(Rest rest, RateLimit limit) {
    this.rest = rest;
    this.limit = limit;
  }

  List<String> projects(Cancellation stop) throws SQLException {
    return rest.list(api -> api.projects().list(), ProjectList::getProjects, stop).stream()
        .map(project -> project.getProjectReference().getProjectId())
        .toList();
  }

  List<Catalog.Dataset> datasets(String project, Cancellation stop) throws SQLException {
    return list(
            "datasets.list", api -> api.datasets().list(project), DatasetList::getDatasets, stop)
        .orElse(List.of())
        .stream()
        .map(dataset -> new Catalog.Dataset(project, dataset.getDatasetReference().getDatasetId()))
        .toList();
  }

  Optional<List<Catalog.Table>> tables(Catalog.Dataset dataset, Cancellation stop)
      throws SQLException {
    if (!DATASET_NAME.matcher(dataset.name()).matches()) {
      return Optional.empty();
    }
    return list(
            "tables.list",
            api -> api.tables().list(dataset.project(), dataset.name()),
            TableList::getTables,
            stop)
        .map(
            tables ->
                tables.stream()
                    .map(table -> Resources.table(table.getTableReference(), table.getType(), null))
                    .toList());
  }

  Optional<Catalog.TableDetail> table(TableName name, Cancellation stop) throws SQLException {
    if (!DATASET_NAME.matcher(name.dataset()).matches()
        || !TABLE_NAME.matcher(name.table()).matches()) {
      return Optional.empty();
    }
    limit.await("tables.get", stop);
    return rest.find(
            api -> api.tables().get(name.project(), name.dataset(), name.table()).setView("BASIC"),
            stop)
        .map(Resources::detail);
  }

  Optional<List<RoutineReference>> routines(Catalog.Dataset dataset, Cancellation stop)
      throws SQLException {
    if (!DATASET_NAME.matcher(dataset.name()).matches()) {
      return Optional.empty();
    }
    return list(
            "routines.list",
            api -> api.routines().list(dataset.project(), dataset.name()),
            ListRoutinesResponse::getRoutines,
            stop)
        .map(routines -> routines.stream().map(Routine::getRoutineReference).toList());
  }

  Optional<Catalog.Routine> routine(RoutineReference name, Cancellation stop) throws SQLException {
    limit.await("routines.get", stop);
    return rest.find(
            api ->
                api.routines().get(name.getProjectId(), name.getDatasetId(), name.getRoutineId()),
            stop)
        .map(Resources::routine);
  }

  private <P extends GenericJson, T> Optional<List<T>> list(
      String method, Rest.Call<P> call, Function<P, @Nullable List<T>> items, Cancellation stop)
      throws SQLException {
    limit.await(method, stop);
    try {
      return Optional.of(rest.list(call, items, stop));
    } catch (SQLException e) {
      if (ServiceError.hasReason(e, "notFound")) {
        return Optional.empty();
      }
      throw e;
    }
  }
}

package dev.bqgate.driver.bigquery.catalog;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.api.services.bigquery.model.RoutineReference;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Catalog;
import dev.bqgate.driver.backend.NamePattern;
import dev.bqgate.driver.bigquery.query.Account;
import dev.bqgate.driver.bigquery.query.Namespace;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Settings;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * BigQuery's catalog, never cached. A pattern whose only wildcards are underscores is first taken
 * for the name that it spells, so that a named table costs one request.
 */
public final class BigQueryCatalog implements Catalog {
  /** Lists something in a dataset. Absent if there is no such dataset. */
  private interface Contents<T> {
    Optional<List<T>> of(Dataset dataset, Cancellation stop) throws SQLException;
  }

  /** A query is billed, however little, and takes as long as several free calls. */
  private static final int TABLES_WORTH_A_QUERY = 20;

  private final Account account;
  private final Settings settings;
  private final CatalogCalls calls;
  private final int threads;

  public BigQueryCatalog(Account account, Settings settings, RateLimit limit) {
    this.account = account;
    this.settings = settings;
    calls = new CatalogCalls(account.services().rest(), limit);
    threads = settings.get(Options.METADATA_THREADS);
  }

  @Override
  public List<String> projects() throws SQLException {
    Set<String> projects = new LinkedHashSet<>();
    projects.add(settings.get(Options.PROJECT_ID).orElse(account.project()));
    projects.add(Namespace.of(settings, account.project()).project());
    projects.addAll(settings.get(Options.ADDITIONAL_PROJECTS));
    if (settings.get(Options.ENABLE_PROJECT_DISCOVERY)) {
      projects.addAll(calls.projects(new Cancellation()));
    }
    return List.copyOf(projects);
  }

  @Override
  public List<Dataset> datasets(@Nullable String project, NamePattern dataset) throws SQLException {
    return datasets(projectsOf(project), dataset);
  }

  private List<Dataset> datasets(List<String> projects, NamePattern dataset) throws SQLException {
    return FanOut.each(projects, threads, calls::datasets).stream()
        .filter(found -> dataset.matches(found.name()))
        .toList();
  }

  @Override
  public List<Table> tables(@Nullable String project, NamePattern dataset, NamePattern table)
      throws SQLException {
    List<String> projects = projectsOf(project);
    Optional<List<TableDetail>> named = named(projects, dataset, table);
    return named.isPresent()
        ? named.get().stream().map(TableDetail::table).toList()
        : listTables(projects, dataset, table);
  }

  @Override
  public List<TableDetail> tableDetails(
      @Nullable String project, NamePattern dataset, NamePattern table) throws SQLException {
    List<String> projects = projectsOf(project);
    Optional<List<TableDetail>> named = named(projects, dataset, table);
    if (named.isPresent()) {
      return named.get();
    }
    List<Table> tables = listTables(projects, dataset, table);
    List<TableDetail> details =
        new ArrayList<>(tables.size() > RateLimit.CALLS_PER_SECOND ? query(tables) : List.of());
    Set<TableName> described =
        details.stream().map(detail -> detail.table().name()).collect(toSet());
    details.addAll(
        lookUp(
            tables.stream().map(Table::name).filter(name -> !described.contains(name)).toList()));
    return details;
  }

  @Override
  public List<Routine> routines(@Nullable String project, NamePattern dataset, NamePattern routine)
      throws SQLException {
    List<RoutineReference> names =
        contents(projectsOf(project), dataset, calls::routines).stream()
            .filter(name -> routine.matches(name.getRoutineId()))
            .toList();
    return FanOut.each(names, threads, (name, stop) -> calls.routine(name, stop).stream().toList());
  }

  /** The tables that the patterns spell, or absent if only a listing can tell what they match. */
  private Optional<List<TableDetail>> named(
      List<String> projects, NamePattern dataset, NamePattern table) throws SQLException {
    String datasetName = dataset.likelyName();
    String tableName = table.likelyName();
    if (datasetName == null || tableName == null) {
      return Optional.empty();
    }
    List<TableDetail> found =
        lookUp(
            projects.stream()
                .map(project -> new TableName(project, datasetName, tableName))
                .toList());
    boolean exact = dataset.exactName() != null && table.exactName() != null;
    return found.isEmpty() && !exact ? Optional.empty() : Optional.of(found);
  }

  private List<TableDetail> lookUp(List<TableName> names) throws SQLException {
    return FanOut.each(names, threads, (name, stop) -> calls.table(name, stop).stream().toList());
  }

  /** Describes what it can with a query for each dataset that has many of the tables. */
  private List<TableDetail> query(List<Table> tables) throws SQLException {
    List<List<Table>> large =
        tables.stream()
            .collect(
                groupingBy(table -> new Dataset(table.name().project(), table.name().dataset())))
            .values()
            .stream()
            .filter(group -> group.size() >= TABLES_WORTH_A_QUERY)
            .toList();
    return FanOut.each(large, threads, new InformationSchema(account, settings)::describe);
  }

  private List<Table> listTables(List<String> projects, NamePattern dataset, NamePattern table)
      throws SQLException {
    return contents(projects, dataset, calls::tables).stream()
        .filter(found -> table.matches(found.name().table()))
        .toList();
  }

  private <T> List<T> contents(List<String> projects, NamePattern dataset, Contents<T> contents)
      throws SQLException {
    FanOut.Lookup<Dataset, List<T>> lookup =
        (found, stop) -> contents.of(found, stop).stream().toList();
    String name = dataset.likelyName();
    List<List<T>> lists =
        name == null
            ? List.of()
            : FanOut.each(
                projects.stream().map(project -> new Dataset(project, name)).toList(),
                threads,
                lookup);
    if (lists.isEmpty() && dataset.exactName() == null) {
      lists = FanOut.each(datasets(projects, dataset), threads, lookup);
    }
    return lists.stream().flatMap(List::stream).toList();
  }

  /** In JDBC the empty name asks for what has no catalog, and everything here has one. */
  private List<String> projectsOf(@Nullable String project) throws SQLException {
    if (project == null) {
      return projects();
    }
    return project.isEmpty() ? List.of() : List.of(project);
  }
}

package dev.bqgate.gateway.session;

import dev.bqgate.driver.backend.Catalog;
import dev.bqgate.driver.backend.NamePattern;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Several catalogs as one. They are chosen anew for each call, so none opens before it is needed.
 */
record MergedCatalog(Sources sources) implements Catalog {

  /** Gives the catalogs that may hold something under a name. */
  interface Sources {
    List<Catalog> covering(@Nullable String project, NamePattern dataset) throws SQLException;
  }

  private interface Listing<T> {
    List<T> from(Catalog catalog) throws SQLException;
  }

  @Override
  public List<String> projects() throws SQLException {
    return list(null, NamePattern.ANY, Catalog::projects).stream().distinct().toList();
  }

  @Override
  public List<Dataset> datasets(@Nullable String project, NamePattern dataset) throws SQLException {
    return list(project, dataset, catalog -> catalog.datasets(project, dataset));
  }

  @Override
  public List<Table> tables(@Nullable String project, NamePattern dataset, NamePattern table)
      throws SQLException {
    return list(project, dataset, catalog -> catalog.tables(project, dataset, table));
  }

  @Override
  public List<TableDetail> tableDetails(
      @Nullable String project, NamePattern dataset, NamePattern table) throws SQLException {
    return list(project, dataset, catalog -> catalog.tableDetails(project, dataset, table));
  }

  @Override
  public List<Routine> routines(@Nullable String project, NamePattern dataset, NamePattern routine)
      throws SQLException {
    return list(project, dataset, catalog -> catalog.routines(project, dataset, routine));
  }

  private <T> List<T> list(@Nullable String project, NamePattern dataset, Listing<T> listing)
      throws SQLException {
    List<T> found = new ArrayList<>();
    for (Catalog catalog : sources.covering(project, dataset)) {
      found.addAll(listing.from(catalog));
    }
    return found;
  }
}

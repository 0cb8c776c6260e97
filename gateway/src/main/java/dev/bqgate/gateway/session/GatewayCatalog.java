package dev.bqgate.gateway.session;

import dev.bqgate.driver.backend.Catalog;
import dev.bqgate.driver.backend.NamePattern;
import dev.bqgate.gateway.access.Caller;
import dev.bqgate.gateway.attach.AttachedDatabase;
import dev.bqgate.gateway.catalog.JdbcSchema;
import dev.bqgate.gateway.config.Config;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables and procedures that are not BigQuery's, under names that work in SQL whether a tool
 * writes two parts or three. The catalog {@code bqgate} has a schema for the system tables, and one
 * for each attached database that stands for its default schema. Each attached database is also a
 * catalog, with its own schemas.
 */
record GatewayCatalog(Caller caller, Services services) implements Catalog {

  private interface Listing<T> {
    List<T> from(ListedSchema schema) throws SQLException;
  }

  @Override
  public List<String> projects() {
    return Stream.concat(
            Stream.of(Config.SYSTEM), caller.databases().stream().map(AttachedDatabase::name))
        .toList();
  }

  @Override
  public List<Dataset> datasets(@Nullable String project, NamePattern dataset) throws SQLException {
    return list(project, dataset, schema -> List.of(schema.shownAs()));
  }

  @Override
  public List<Table> tables(@Nullable String project, NamePattern dataset, NamePattern table)
      throws SQLException {
    return list(project, dataset, schema -> schema.tables(table));
  }

  @Override
  public List<TableDetail> tableDetails(
      @Nullable String project, NamePattern dataset, NamePattern table) throws SQLException {
    return list(project, dataset, schema -> schema.details(table));
  }

  @Override
  public List<Routine> routines(
      @Nullable String project, NamePattern dataset, NamePattern routine) {
    if (!selects(project, Config.SYSTEM) || !dataset.matchesIgnoringCase(Config.SYSTEM)) {
      return List.of();
    }
    return services.procedures().routines(Config.SYSTEM).stream()
        .filter(procedure -> routine.matchesIgnoringCase(procedure.name()))
        .toList();
  }

  private <T> List<T> list(@Nullable String project, NamePattern dataset, Listing<T> listing)
      throws SQLException {
    List<T> found = new ArrayList<>();
    boolean inSystem = selects(project, Config.SYSTEM);
    if (inSystem && dataset.matchesIgnoringCase(Config.SYSTEM)) {
      try (Connection state = services.state().dataSource().getConnection()) {
        found.addAll(listing.from(inSystem(JdbcSchema.system(state), Config.SYSTEM)));
      }
    }
    for (AttachedDatabase database : caller.databases()) {
      if (inSystem && dataset.matchesIgnoringCase(database.name())) {
        try (Connection connection = database.connect()) {
          found.addAll(listing.from(inSystem(JdbcSchema.byDefault(connection), database.name())));
        }
      }
      // A look-up of one BigQuery dataset must not wait for, or fail with, every database.
      if (project == null ? dataset.likelyName() == null : selects(project, database.name())) {
        found.addAll(listSchemas(database, dataset, project != null, listing));
      }
    }
    return found;
  }

  private static <T> List<T> listSchemas(
      AttachedDatabase database, NamePattern pattern, boolean withDefault, Listing<T> listing)
      throws SQLException {
    List<T> found = new ArrayList<>();
    try (Connection connection = database.connect()) {
      String skipped = withDefault ? null : connection.getSchema();
      for (String name : JdbcSchema.names(connection)) {
        if (!name.equals(skipped) && pattern.matchesIgnoringCase(name)) {
          JdbcSchema schema = new JdbcSchema(connection, name, false);
          found.addAll(listing.from(new ListedSchema(schema, new Dataset(database.name(), name))));
        }
      }
    }
    return found;
  }

  private static ListedSchema inSystem(JdbcSchema schema, String name) {
    return new ListedSchema(schema, new Dataset(Config.SYSTEM, name));
  }

  private static boolean selects(@Nullable String project, String name) {
    return project == null || project.equalsIgnoreCase(name);
  }
}

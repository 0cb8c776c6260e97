package dev.bqgate.driver.jdbc.metadata;

import static java.util.Objects.requireNonNullElse;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.escape.JdbcFunctions;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.driver.backend.Backend;
import dev.bqgate.driver.backend.Catalog;
import dev.bqgate.driver.backend.NamePattern;
import dev.bqgate.driver.jdbc.support.DriverVersion;
import dev.bqgate.driver.jdbc.support.Misuse;
import dev.bqgate.driver.jdbc.type.TypeMapping;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.QueryDialect;
import dev.bqgate.driver.option.Settings;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Describes a connection, and lists its projects as catalogs and its datasets as schemas.
 * Everything has both, so an empty name is read as "any", which is what the tools that send one
 * mean.
 */
public final class BqgateDatabaseMetaData extends AbsentObjects {
  private final Connection connection;
  private final Backend backend;
  private final Settings settings;
  private final TypeMapping mapping;

  public BqgateDatabaseMetaData(Connection connection, Backend backend, Settings settings) {
    this.connection = connection;
    this.backend = backend;
    this.settings = settings;
    this.mapping = new TypeMapping(settings);
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public String getURL() {
    return settings.redactedUrl();
  }

  @Override
  public String getUserName() throws SQLException {
    return backend.identity().user();
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return connection.isReadOnly();
  }

  /** Tools pick their dialect by this name, so it and the version are those of Google's driver. */
  @Override
  public String getDatabaseProductName() {
    return "Google BigQuery";
  }

  @Override
  public String getDatabaseProductVersion() {
    return "2.0";
  }

  @Override
  public int getDatabaseMajorVersion() {
    return 2;
  }

  @Override
  public int getDatabaseMinorVersion() {
    return 0;
  }

  @Override
  public String getDriverName() {
    return "bqgate";
  }

  @Override
  public String getDriverVersion() {
    return DriverVersion.TEXT;
  }

  @Override
  public int getDriverMajorVersion() {
    return DriverVersion.MAJOR;
  }

  @Override
  public int getDriverMinorVersion() {
    return DriverVersion.MINOR;
  }

  @Override
  public String getIdentifierQuoteString() {
    return settings.get(Options.QUERY_DIALECT) == QueryDialect.ANSI ? "\"" : "`";
  }

  @Override
  public String getSQLKeywords() {
    return String.join(",", new TreeSet<>(Identifiers.RESERVED));
  }

  @Override
  public String getNumericFunctions() {
    return String.join(",", JdbcFunctions.NUMERIC);
  }

  @Override
  public String getStringFunctions() {
    return String.join(",", JdbcFunctions.STRING);
  }

  @Override
  public String getSystemFunctions() {
    return String.join(",", JdbcFunctions.SYSTEM);
  }

  @Override
  public String getTimeDateFunctions() {
    return String.join(",", JdbcFunctions.TIME_DATE);
  }

  @Override
  public ResultSet getTypeInfo() {
    return TypeListings.typeInfo(mapping);
  }

  @Override
  public ResultSet getTableTypes() {
    return TableListings.tableTypes();
  }

  @Override
  public ResultSet getCatalogs() throws SQLException {
    Listing listing = new Listing("TABLE_CAT");
    catalog().projects().forEach(listing::row);
    return listing.sortedBy("TABLE_CAT");
  }

  @Override
  public ResultSet getSchemas() throws SQLException {
    return getSchemas(null, null);
  }

  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schema)
      throws SQLException {
    Listing listing = new Listing("TABLE_SCHEM TABLE_CATALOG");
    for (Catalog.Dataset dataset : catalog().datasets(orAny(catalog), pattern(schema))) {
      listing.row(dataset.name(), dataset.project());
    }
    return listing.sortedBy("TABLE_CATALOG", "TABLE_SCHEM");
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      String @Nullable [] types)
      throws SQLException {
    Scope scope = scope(catalog, schema);
    return TableListings.tables(
        catalog().tables(scope.project(), scope.dataset(), pattern(table)), types);
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      @Nullable String column)
      throws SQLException {
    Scope scope = scope(catalog, schema);
    return TableListings.columns(
        catalog().tableDetails(scope.project(), scope.dataset(), pattern(table)),
        pattern(column),
        mapping);
  }

  @Override
  public ResultSet getPrimaryKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return KeyListings.primaryKeys(named(catalog, schema, table));
  }

  @Override
  public ResultSet getBestRowIdentifier(
      @Nullable String catalog, @Nullable String schema, String table, int scope, boolean nullable)
      throws SQLException {
    return KeyListings.rowIdentifier(named(catalog, schema, table), nullable, mapping);
  }

  @Override
  public ResultSet getImportedKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return KeyListings.importedKeys(named(catalog, schema, table));
  }

  /** A foreign key refers to a primary key in its own dataset, so only those datasets are read. */
  @Override
  public ResultSet getExportedKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    Set<TableName> targets = new HashSet<>();
    Set<Catalog.Dataset> datasets = new HashSet<>();
    for (Catalog.TableDetail target : named(catalog, schema, table)) {
      if (!target.primaryKey().isEmpty()) {
        TableName name = target.table().name();
        targets.add(name);
        datasets.add(new Catalog.Dataset(name.project(), name.dataset()));
      }
    }
    List<Catalog.TableDetail> neighbours = new ArrayList<>();
    for (Catalog.Dataset dataset : datasets) {
      neighbours.addAll(named(dataset.project(), dataset.name(), null));
    }
    return KeyListings.keysTo(targets::contains, neighbours);
  }

  @Override
  public ResultSet getCrossReference(
      @Nullable String parentCatalog,
      @Nullable String parentSchema,
      @Nullable String parentTable,
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table)
      throws SQLException {
    return KeyListings.keysTo(
        target ->
            exactly(parentCatalog).matches(target.project())
                && exactly(parentSchema).matches(target.dataset())
                && exactly(parentTable).matches(target.table()),
        named(catalog, schema, table));
  }

  @Override
  public ResultSet getProcedures(
      @Nullable String catalog, @Nullable String schema, @Nullable String name)
      throws SQLException {
    return routines(catalog, schema, name).procedures();
  }

  @Override
  public ResultSet getProcedureColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String name,
      @Nullable String column)
      throws SQLException {
    return routines(catalog, schema, name).procedureColumns(pattern(column), mapping);
  }

  @Override
  public ResultSet getFunctions(
      @Nullable String catalog, @Nullable String schema, @Nullable String name)
      throws SQLException {
    return routines(catalog, schema, name).functions();
  }

  @Override
  public ResultSet getFunctionColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String name,
      @Nullable String column)
      throws SQLException {
    return routines(catalog, schema, name).functionColumns(pattern(column), mapping);
  }

  private record Scope(@Nullable String project, NamePattern dataset) {}

  private Scope scope(@Nullable String catalog, @Nullable String schema) throws SQLException {
    boolean narrowed =
        settings.get(Options.FILTER_TABLES_ON_DEFAULT_DATASET)
            && pattern(schema).equals(NamePattern.ANY);
    String current = narrowed ? connection.getSchema() : null;
    if (current == null) {
      return new Scope(orAny(catalog), pattern(schema));
    }
    return new Scope(requireNonNullElse(orAny(catalog), connection.getCatalog()), exactly(current));
  }

  private List<Catalog.TableDetail> named(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return catalog().tableDetails(orAny(catalog), exactly(schema), exactly(table));
  }

  private RoutineListings routines(
      @Nullable String catalog, @Nullable String schema, @Nullable String name)
      throws SQLException {
    return new RoutineListings(catalog().routines(orAny(catalog), pattern(schema), pattern(name)));
  }

  private Catalog catalog() throws SQLException {
    if (connection.isClosed()) {
      throw Misuse.closedConnection();
    }
    return backend.catalog();
  }

  private static @Nullable String orAny(@Nullable String name) {
    return name == null || name.isEmpty() ? null : name;
  }

  private static NamePattern pattern(@Nullable String text) {
    return NamePattern.of(orAny(text));
  }

  private static NamePattern exactly(@Nullable String name) {
    return name == null || name.isEmpty() ? NamePattern.ANY : NamePattern.exactly(name);
  }
}

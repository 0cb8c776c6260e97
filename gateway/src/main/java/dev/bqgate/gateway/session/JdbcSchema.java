package dev.bqgate.gateway.session;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.driver.backend.Catalog.Dataset;
import dev.bqgate.driver.backend.Catalog.ForeignKey;
import dev.bqgate.driver.backend.Catalog.Table;
import dev.bqgate.driver.backend.Catalog.TableDetail;
import dev.bqgate.driver.backend.NamePattern;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.config.Config;
import dev.bqgate.gateway.jdbcsource.JdbcSource;
import dev.bqgate.gateway.state.State;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One schema of a JDBC database, described in the catalog's terms.
 *
 * @param name null in a database that has no schemas
 */
record JdbcSchema(Connection connection, @Nullable String name, Dataset shownAs) {
  private static final Set<String> SYSTEM_TABLES = Set.of("runs", "schedules", "watermarks");
  private static final String BOOKKEEPING_PREFIX = "_bqgate_";
  private static final Set<String> BUILT_IN_SCHEMAS = Set.of("information_schema", "pg_catalog");
  private static final Map<String, String> TABLE_TYPES =
      Map.of(
          "TABLE", "TABLE",
          "BASE TABLE", "TABLE",
          "PARTITIONED TABLE", "TABLE",
          "FOREIGN TABLE", "EXTERNAL",
          "VIEW", "VIEW",
          "MATERIALIZED VIEW", "MATERIALIZED VIEW");

  static JdbcSchema system(Connection state) {
    return new JdbcSchema(state, State.SCHEMA, new Dataset(Config.SYSTEM, Config.SYSTEM));
  }

  static JdbcSchema byDefault(Connection connection, String database) throws SQLException {
    return new JdbcSchema(connection, connection.getSchema(), new Dataset(Config.SYSTEM, database));
  }

  static List<JdbcSchema> all(Connection connection, String database, boolean withDefault)
      throws SQLException {
    List<JdbcSchema> schemas = new ArrayList<>();
    String skipped = withDefault ? null : connection.getSchema();
    try (ResultSet rows = connection.getMetaData().getSchemas()) {
      while (rows.next()) {
        String name = rows.getString("TABLE_SCHEM");
        if (!name.equals(skipped) && !BUILT_IN_SCHEMAS.contains(name.toLowerCase(Locale.ROOT))) {
          schemas.add(new JdbcSchema(connection, name, new Dataset(database, name)));
        }
      }
    }
    return schemas;
  }

  List<Table> tables(NamePattern pattern) throws SQLException {
    boolean system = shownAs.equals(new Dataset(Config.SYSTEM, Config.SYSTEM));
    List<Table> tables = new ArrayList<>();
    try (ResultSet rows = metadata().getTables(connection.getCatalog(), name, "%", null)) {
      while (rows.next()) {
        String table = rows.getString("TABLE_NAME");
        String type = TABLE_TYPES.get(Objects.toString(rows.getString("TABLE_TYPE")));
        if (type != null
            && (name == null || name.equals(rows.getString("TABLE_SCHEM")))
            && (!system || SYSTEM_TABLES.contains(table))
            && !table.startsWith(BOOKKEEPING_PREFIX)
            && pattern.matchesIgnoringCase(table)) {
          tables.add(
              new Table(
                  fullName(table), system ? "SYSTEM TABLE" : type, rows.getString("REMARKS")));
        }
      }
    }
    return tables;
  }

  List<TableDetail> details(NamePattern pattern) throws SQLException {
    List<TableDetail> details = new ArrayList<>();
    for (Table table : tables(pattern)) {
      String own = table.name().table();
      details.add(new TableDetail(table, columns(own), primaryKey(own), foreignKeys(own)));
    }
    return details;
  }

  /** From an empty query, so that the types are those that a real one gives. */
  private List<Field> columns(String table) throws SQLException {
    String path = name == null ? quoted(table) : quoted(name) + "." + quoted(table);
    List<Field> columns = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      ResultSetMetaData result =
          statement.executeQuery("SELECT * FROM " + path + " WHERE 1 = 0").getMetaData();
      for (int i = 1; i <= result.getColumnCount(); i++) {
        SqlType type = JdbcSource.typeOf(result, i);
        if (type != null) {
          boolean required = result.isNullable(i) == ResultSetMetaData.columnNoNulls;
          columns.add(new Field(result.getColumnLabel(i), type, required, null));
        }
      }
    } catch (SQLException e) {
      // A table that the gateway's account may not read has no columns to offer.
      if (!SqlState.ACCESS_DENIED.matches(e)) {
        throw e;
      }
    }
    return columns;
  }

  private List<String> primaryKey(String table) throws SQLException {
    Map<Integer, String> inOrder = new TreeMap<>();
    try (ResultSet rows = metadata().getPrimaryKeys(connection.getCatalog(), name, table)) {
      while (rows.next()) {
        inOrder.put(rows.getInt("KEY_SEQ"), rows.getString("COLUMN_NAME"));
      }
    }
    return List.copyOf(inOrder.values());
  }

  private List<ForeignKey> foreignKeys(String table) throws SQLException {
    Map<String, ForeignKey> keys = new LinkedHashMap<>();
    try (ResultSet rows = metadata().getImportedKeys(connection.getCatalog(), name, table)) {
      while (rows.next()) {
        String keyName = rows.getString("FK_NAME");
        TableName target = target(rows.getString("PKTABLE_SCHEM"), rows.getString("PKTABLE_NAME"));
        ForeignKey key =
            keys.computeIfAbsent(
                keyName + " " + target,
                unused -> new ForeignKey(keyName, new ArrayList<>(), target, new ArrayList<>()));
        key.columns().add(rows.getString("FKCOLUMN_NAME"));
        key.targetColumns().add(rows.getString("PKCOLUMN_NAME"));
      }
    }
    return List.copyOf(keys.values());
  }

  private TableName target(@Nullable String schema, String table) {
    if (schema == null || schema.equals(name)) {
      return fullName(table);
    }
    String database = shownAs.project().equals(Config.SYSTEM) ? shownAs.name() : shownAs.project();
    return new TableName(database, schema, table);
  }

  private TableName fullName(String table) {
    return new TableName(shownAs.project(), shownAs.name(), table);
  }

  private String quoted(String identifier) throws SQLException {
    String quote = metadata().getIdentifierQuoteString();
    return quote + identifier.replace(quote, quote + quote) + quote;
  }

  private DatabaseMetaData metadata() throws SQLException {
    return connection.getMetaData();
  }
}

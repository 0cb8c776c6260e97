package dev.bqgate.gateway.session;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.driver.backend.Catalog.Dataset;
import dev.bqgate.driver.backend.Catalog.ForeignKey;
import dev.bqgate.driver.backend.Catalog.Table;
import dev.bqgate.driver.backend.Catalog.TableDetail;
import dev.bqgate.driver.backend.NamePattern;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.catalog.JdbcSchema;
import dev.bqgate.gateway.config.Config;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A JDBC schema in the catalog's terms, under the name by which clients know it. */
record ListedSchema(JdbcSchema schema, Dataset shownAs) {

  List<Table> tables(NamePattern pattern) throws SQLException {
    return schema.tables().stream()
        .filter(table -> pattern.matchesIgnoringCase(table.name()))
        .map(table -> new Table(fullName(table.name()), table.type(), table.remarks()))
        .toList();
  }

  List<TableDetail> details(NamePattern pattern) throws SQLException {
    List<TableDetail> details = new ArrayList<>();
    for (Table table : tables(pattern)) {
      String own = table.name().table();
      details.add(new TableDetail(table, columns(own), primaryKey(own), foreignKeys(own)));
    }
    return details;
  }

  private List<Field> columns(String table) throws SQLException {
    List<Field> columns = new ArrayList<>();
    try {
      for (JdbcSchema.Column column : schema.columns(table)) {
        if (column.type() != null) {
          columns.add(new Field(column.name(), column.type(), column.required(), null));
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
    try (ResultSet rows =
        metadata().getPrimaryKeys(schema.connection().getCatalog(), schema.name(), table)) {
      while (rows.next()) {
        inOrder.put(rows.getInt("KEY_SEQ"), rows.getString("COLUMN_NAME"));
      }
    }
    return List.copyOf(inOrder.values());
  }

  private List<ForeignKey> foreignKeys(String table) throws SQLException {
    Map<String, ForeignKey> keys = new LinkedHashMap<>();
    try (ResultSet rows =
        metadata().getImportedKeys(schema.connection().getCatalog(), schema.name(), table)) {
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

  private TableName target(@Nullable String schemaName, String table) {
    if (schemaName == null || schemaName.equals(schema.name())) {
      return fullName(table);
    }
    String database = shownAs.project().equals(Config.SYSTEM) ? shownAs.name() : shownAs.project();
    return new TableName(database, schemaName, table);
  }

  private TableName fullName(String table) {
    return new TableName(shownAs.project(), shownAs.name(), table);
  }

  private DatabaseMetaData metadata() throws SQLException {
    return schema.connection().getMetaData();
  }
}

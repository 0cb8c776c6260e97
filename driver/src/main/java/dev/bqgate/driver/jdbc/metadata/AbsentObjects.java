package dev.bqgate.driver.jdbc.metadata;

import java.sql.ResultSet;
import org.jspecify.annotations.Nullable;

/**
 * Empty listings, with JDBC's columns, of the objects that BigQuery does not have or does not list.
 */
abstract class AbsentObjects extends JdbcFeatures {
  @Override
  public ResultSet getIndexInfo(
      @Nullable String catalog,
      @Nullable String schema,
      String table,
      boolean unique,
      boolean approximate) {
    return Listing.empty(
        """
        TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE:boolean INDEX_QUALIFIER INDEX_NAME TYPE:short
        ORDINAL_POSITION:short COLUMN_NAME ASC_OR_DESC CARDINALITY:long PAGES:long FILTER_CONDITION
        """);
  }

  @Override
  public ResultSet getTablePrivileges(
      @Nullable String catalog, @Nullable String schema, String table) {
    return Listing.empty("TABLE_CAT TABLE_SCHEM TABLE_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE");
  }

  @Override
  public ResultSet getColumnPrivileges(
      @Nullable String catalog, @Nullable String schema, String table, String column) {
    return Listing.empty(
        "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE");
  }

  @Override
  public ResultSet getVersionColumns(
      @Nullable String catalog, @Nullable String schema, String table) {
    return Listing.empty(KeyListings.ROW_IDENTIFIER);
  }

  @Override
  public ResultSet getPseudoColumns(
      @Nullable String catalog, @Nullable String schema, String table, String column) {
    return Listing.empty(
        """
        TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int COLUMN_SIZE:int
        DECIMAL_DIGITS:int NUM_PREC_RADIX:int COLUMN_USAGE REMARKS CHAR_OCTET_LENGTH:int IS_NULLABLE
        """);
  }

  @Override
  public ResultSet getUDTs(
      @Nullable String catalog, @Nullable String schema, String type, int @Nullable [] kinds) {
    return Listing.empty(
        "TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME DATA_TYPE:int REMARKS BASE_TYPE:short");
  }

  @Override
  public ResultSet getSuperTypes(@Nullable String catalog, String schema, String type) {
    return Listing.empty(
        "TYPE_CAT TYPE_SCHEM TYPE_NAME SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME");
  }

  @Override
  public ResultSet getSuperTables(@Nullable String catalog, String schema, String table) {
    return Listing.empty("TABLE_CAT TABLE_SCHEM TABLE_NAME SUPERTABLE_NAME");
  }

  @Override
  public ResultSet getAttributes(
      @Nullable String catalog, @Nullable String schema, String type, String attribute) {
    return Listing.empty(
        """
        TYPE_CAT TYPE_SCHEM TYPE_NAME ATTR_NAME DATA_TYPE:int ATTR_TYPE_NAME ATTR_SIZE:int
        DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS ATTR_DEF SQL_DATA_TYPE:int
        SQL_DATETIME_SUB:int CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int IS_NULLABLE SCOPE_CATALOG
        SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:short
        """);
  }

  @Override
  public ResultSet getClientInfoProperties() {
    return Listing.empty("NAME MAX_LEN:int DEFAULT_VALUE DESCRIPTION");
  }
}

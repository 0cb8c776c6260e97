package dev.bqgate.driver.jdbc.metadata;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.driver.backend.Catalog;
import dev.bqgate.driver.backend.NamePattern;
import dev.bqgate.driver.jdbc.type.JdbcType;
import dev.bqgate.driver.jdbc.type.TypeMapping;
import java.sql.ResultSet;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of {@code getTables} and {@code getColumns}. */
final class TableListings {
  private static final List<String> TABLE_TYPES =
      List.of("EXTERNAL", "MATERIALIZED VIEW", "SNAPSHOT", "SYSTEM TABLE", "TABLE", "VIEW");
  private static final String TABLES =
      """
      TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
      SELF_REFERENCING_COL_NAME REF_GENERATION
      """;
  private static final String COLUMNS =
      """
      TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int TYPE_NAME COLUMN_SIZE:int
      BUFFER_LENGTH:int DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS COLUMN_DEF
      SQL_DATA_TYPE:int SQL_DATETIME_SUB:int CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int IS_NULLABLE
      SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:short IS_AUTOINCREMENT
      IS_GENERATEDCOLUMN
      """;

  private TableListings() {}

  static ResultSet tableTypes() {
    Listing listing = new Listing("TABLE_TYPE");
    TABLE_TYPES.forEach(listing::row);
    return listing.sortedBy();
  }

  /** Null stands for every type of table. */
  static ResultSet tables(List<Catalog.Table> tables, String @Nullable [] types) {
    Listing listing = new Listing(TABLES);
    for (Catalog.Table table : tables) {
      if (types == null
          || types.length == 0
          || Arrays.stream(types).anyMatch(table.type()::equalsIgnoreCase)) {
        TableName name = table.name();
        listing.row(
            name.project(), name.dataset(), name.table(), table.type(), table.description());
      }
    }
    return listing.sortedBy("TABLE_TYPE", "TABLE_CAT", "TABLE_SCHEM", "TABLE_NAME");
  }

  static ResultSet columns(
      List<Catalog.TableDetail> tables, NamePattern wanted, TypeMapping mapping) {
    Listing listing = new Listing(COLUMNS);
    for (Catalog.TableDetail table : tables) {
      TableName name = table.table().name();
      int position = 0;
      for (Field column : table.columns()) {
        position++;
        if (wanted.matchesIgnoringCase(column.name())) {
          JdbcType type = mapping.of(column.type());
          listing
              .row(name.project(), name.dataset(), name.table(), column.name())
              .set("COLUMN_SIZE", type.precision())
              .set("DECIMAL_DIGITS", TypeListings.scale(type))
              .set("NUM_PREC_RADIX", TypeListings.radix(type))
              .set("REMARKS", column.description())
              .set("ORDINAL_POSITION", position)
              .set("IS_AUTOINCREMENT", "NO")
              .set("IS_GENERATEDCOLUMN", "NO");
          TypeListings.describe(listing, type, column.required());
        }
      }
    }
    return listing.sortedBy("TABLE_CAT", "TABLE_SCHEM", "TABLE_NAME");
  }
}

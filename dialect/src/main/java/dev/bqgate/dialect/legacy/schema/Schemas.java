package dev.bqgate.dialect.legacy.schema;

import java.util.List;
import java.util.Optional;

/** Where the translator learns about tables. An implementation reports failure unchecked. */
public interface Schemas {
  /** Empty if there is no such table. */
  Optional<TableSchema> table(TablePath path);

  /** The tables and views of a dataset whose names start with {@code prefix.table()}. */
  List<Entry> tablesStartingWith(TablePath prefix);

  /**
   * A table in a listing.
   *
   * @param plain false for a view or an external table, which a GoogleSQL wildcard cannot match
   * @param created larger for a newer table
   */
  record Entry(String name, boolean plain, long created) {}
}

package dev.bqgate.sandbox.engine.compile;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;

import dev.bqgate.dialect.syntax.tree.Node;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.sandbox.engine.function.Typed;
import java.util.List;

/**
 * A compiled query. Each column's SQL is the name of one of its outputs.
 *
 * @param order a DuckDB ORDER BY clause over its outputs that gives its rows' order, or empty
 * @param isValue whether each row is one value, as after SELECT AS STRUCT
 */
record Relation(String sql, List<Column> columns, String order, boolean isValue) {
  /** The only column, for a subquery that is used as a value. */
  Typed single(Node node, String what) {
    if (columns.size() != 1) {
      throw invalidQuery(
          node,
          what
              + " subquery cannot have more than one column unless using SELECT AS STRUCT to build STRUCT values");
    }
    Typed value = columns.get(0).value();
    return Typed.of(value.sql(), value.type());
  }

  /** The columns that a table made from this query has. */
  List<Column> flattened() {
    return isValue && columns.get(0).value().kind() == TypeKind.STRUCT
        ? Column.fieldsOf(columns.get(0).value())
        : columns;
  }
}

package dev.bqgate.gateway.planner.print;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** An item of ORDER BY, with the place of NULLs made explicit since databases differ on it. */
record SortKey(SqlNode value, boolean descending, boolean nullsLast) {
  static SortKey of(SqlNode key, Printing printing) {
    boolean placed = key.getKind() == SqlKind.NULLS_FIRST || key.getKind() == SqlKind.NULLS_LAST;
    SqlNode directed = placed ? ((SqlCall) key).operand(0) : key;
    boolean descending = directed.getKind() == SqlKind.DESCENDING;
    return new SortKey(
        descending ? ((SqlCall) directed).operand(0) : directed,
        descending,
        placed
            ? key.getKind() == SqlKind.NULLS_LAST
            : printing.validator().config().defaultNullCollation().last(descending));
  }

  String direction() {
    return descending ? " DESC" : "";
  }

  String nulls() {
    return nullsLast ? " NULLS LAST" : " NULLS FIRST";
  }
}

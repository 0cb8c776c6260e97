package dev.bqgate.dialect.legacy.query;

/** How a SELECT hands on repeated and nested values. */
public enum Output {
  /** A row for each element, as legacy SQL returns results by default. */
  FLAT,
  /** Arrays and records, as legacy SQL returns results with flattening off. */
  RECORDS,
  /** Arrays, for an enclosing query, under whatever names suit. */
  NESTED,
  /** The same, with the sort keys as hidden columns, for FIRST, LAST and their kin. */
  NESTED_WITH_ORDER,
  /** Arrays that hold the selected fields and no others, for an input of a union. */
  EXACT;

  boolean isResult() {
    return this == FLAT || this == RECORDS;
  }
}

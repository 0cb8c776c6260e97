package dev.bqgate.driver.option;

/** The language that a connection's statements are written in. */
public enum QueryDialect {
  /** GoogleSQL. */
  SQL,
  /** BigQuery's legacy SQL. */
  BIG_QUERY,
  /** Standard SQL, which a gateway plans and rewrites. */
  ANSI
}

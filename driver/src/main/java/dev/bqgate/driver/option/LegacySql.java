package dev.bqgate.driver.option;

/** What happens to a statement in legacy SQL. */
public enum LegacySql {
  /** It is translated and runs as GoogleSQL. */
  TRANSLATE,
  /** It is sent to BigQuery as legacy SQL. */
  NATIVE
}

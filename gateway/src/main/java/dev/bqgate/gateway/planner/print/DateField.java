package dev.bqgate.gateway.planner.print;

/**
 * The parts of a date or time that a target extracts. EXTRACT's other fields are built on these.
 */
enum DateField {
  YEAR,
  ISOYEAR,
  QUARTER,
  MONTH,
  /** By ISO 8601. */
  WEEK,
  DAY,
  DAYOFYEAR,
  /** From 1 for Sunday. */
  DAYOFWEEK,
  HOUR,
  MINUTE,
  /** Whole seconds. */
  SECOND,
  /** Within the second. */
  MICROSECOND
}

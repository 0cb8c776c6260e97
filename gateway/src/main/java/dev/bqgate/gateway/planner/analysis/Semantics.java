package dev.bqgate.gateway.planner.analysis;

/** Whose rules hold where the standard and GoogleSQL give the same text different meanings. */
public enum Semantics {
  /** 7 / 2 is 3, NULLs sort high, and LIKE has no escape unless it names one. */
  STANDARD,
  /** 7 / 2 is 3.5, NULLs sort low, and LIKE's escape is the backslash. */
  GOOGLE_SQL
}

package dev.bqgate.dialect.legacy.source;

/** Whether a table passes a filter, where that can be told before the query runs. */
public enum Verdict {
  NO,
  UNKNOWN,
  YES;

  static Verdict of(boolean passes) {
    return passes ? YES : NO;
  }

  Verdict not() {
    return this == UNKNOWN ? UNKNOWN : of(this == NO);
  }
}

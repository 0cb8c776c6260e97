package dev.bqgate.gateway.transfer.staging;

/** What a write does about a column that its target lacks. */
public enum NewColumns {
  ADD,
  FAIL
}

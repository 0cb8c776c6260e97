package dev.bqgate.gateway.session;

import java.util.Locale;

/** What runs a statement. */
public enum Route {
  /** {@code CALL bqgate.*}. */
  PROCEDURE,
  /** ANSI SQL, or a query of only attached and system tables. */
  PLANNER,
  /** Anything else, with its text unchanged. */
  BIGQUERY,
  /** A script with statements for more than one of these. */
  MIXED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

package dev.bqgate.gateway.state;

import java.util.Locale;

/** Where a run stands. */
public enum RunStatus {
  RUNNING,
  SUCCEEDED,
  FAILED,
  CANCELLED;

  /** The word that users see. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  static RunStatus ofLabel(String label) {
    return valueOf(label.toUpperCase(Locale.ROOT));
  }
}

package dev.bqgate.gateway.transfer.importing.table;

/** What an import does with the rows that the target already has. */
public enum Mode {
  APPEND,
  REPLACE,
  REPLACE_ON_NEW_DATA,
  UPSERT;

  public boolean replaces() {
    return this == REPLACE || this == REPLACE_ON_NEW_DATA;
  }
}

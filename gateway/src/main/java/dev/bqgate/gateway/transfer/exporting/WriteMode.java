package dev.bqgate.gateway.transfer.exporting;

/** What an exported row does to the target. All but INSERT match rows by their keys. */
enum WriteMode {
  INSERT,
  UPDATE,
  DELETE,
  UPDATE_THEN_INSERT,
  DELETE_THEN_INSERT;

  boolean inserts() {
    return this != UPDATE && this != DELETE;
  }
}

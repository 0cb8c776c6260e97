package dev.bqgate.gateway.transfer.loading;

/** Where a record starts. */
record Place(String file, long line) {
  @Override
  public String toString() {
    return file + ", line " + line;
  }
}

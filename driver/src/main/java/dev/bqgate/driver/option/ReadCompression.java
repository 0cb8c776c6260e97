package dev.bqgate.driver.option;

/** How the Storage Read API is asked to compress batches. */
public enum ReadCompression {
  AUTO,
  NONE,
  ZSTD
}

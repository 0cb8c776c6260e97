package dev.bqgate.gateway.transfer.loading;

/** What a load does about the rows that the table has. */
public enum WriteDisposition {
  WRITE_APPEND,
  WRITE_EMPTY,
  WRITE_TRUNCATE
}

package dev.bqgate.gateway.transfer.exporting;

/** What an export does with the table and the rows that are there. */
enum TableAction {
  APPEND,
  REPLACE,
  RECREATE
}

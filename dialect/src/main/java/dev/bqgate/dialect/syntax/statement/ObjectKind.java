package dev.bqgate.dialect.syntax.statement;

/** What a DROP or ALTER statement acts on. */
public enum ObjectKind {
  SCHEMA,
  TABLE,
  EXTERNAL_TABLE,
  SNAPSHOT_TABLE,
  VIEW,
  MATERIALIZED_VIEW,
  FUNCTION,
  TABLE_FUNCTION,
  PROCEDURE
}

package dev.bqgate.dialect.syntax.statement;

/** What a CREATE statement does when the object exists. */
public enum CreateMode {
  CREATE,
  OR_REPLACE,
  IF_NOT_EXISTS
}

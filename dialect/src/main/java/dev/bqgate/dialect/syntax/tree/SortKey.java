package dev.bqgate.dialect.syntax.tree;

import dev.bqgate.dialect.syntax.Position;

/** One key of an ORDER BY. */
public record SortKey(Position at, Expression value, boolean descending, Nulls nulls)
    implements Node {
  public enum Nulls {
    UNSPECIFIED,
    FIRST,
    LAST
  }
}

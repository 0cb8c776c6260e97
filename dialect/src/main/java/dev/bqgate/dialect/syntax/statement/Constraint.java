package dev.bqgate.dialect.syntax.statement;

import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Node;
import dev.bqgate.dialect.syntax.tree.ObjectName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A key. BigQuery does not enforce keys. */
public sealed interface Constraint extends Node {
  record PrimaryKey(Position at, List<String> columns) implements Constraint {}

  record ForeignKey(
      Position at,
      @Nullable String name,
      List<String> columns,
      ObjectName table,
      List<String> referenced)
      implements Constraint {}
}

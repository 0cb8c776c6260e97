package dev.bqgate.dialect.syntax.statement;

import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a WHEN clause of MERGE does. */
public sealed interface MergeAction extends Node {
  record Update(Position at, List<Assignment> assignments) implements MergeAction {}

  record Delete(Position at) implements MergeAction {}

  /** {@code values} is null for INSERT ROW. */
  record Insert(Position at, List<String> columns, @Nullable List<Expression> values)
      implements MergeAction {}
}

package dev.bqgate.dialect.syntax.tree;

import dev.bqgate.dialect.syntax.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of a select list. */
public sealed interface SelectItem extends Node {
  record Single(Position at, Expression value, @Nullable String alias) implements SelectItem {}

  /** {@code *} or {@code base.*}. Each replacement has the column's name as its alias. */
  record All(Position at, @Nullable Expression base, List<String> except, List<Single> replace)
      implements SelectItem {}
}

package dev.bqgate.dialect.syntax.tree;

import dev.bqgate.dialect.syntax.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows OVER. {@code base} names a window of the WINDOW clause. */
public record Window(
    Position at,
    @Nullable String base,
    List<Expression> partitionBy,
    List<SortKey> orderBy,
    @Nullable Frame frame)
    implements Node {
  /** A frame written with one bound ends at the current row. */
  public record Frame(Position at, Unit unit, Bound start, Bound end) implements Node {}

  public record Bound(Position at, BoundKind kind, @Nullable Expression offset) implements Node {}

  public enum Unit {
    ROWS,
    RANGE
  }

  public enum BoundKind {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }
}

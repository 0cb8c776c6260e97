package dev.bqgate.dialect.syntax.tree;

import dev.bqgate.dialect.syntax.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query with its WITH, ORDER BY and LIMIT clauses. */
public record Query(
    Position at,
    boolean recursive,
    List<CommonTable> with,
    QueryBody body,
    List<SortKey> orderBy,
    @Nullable Expression limit,
    @Nullable Expression offset)
    implements Node {
  public record CommonTable(Position at, String name, Query query) implements Node {}

  /** A query that is its body and nothing more. */
  public static Query of(QueryBody body) {
    return new Query(body.at(), false, List.of(), body, List.of(), null, null);
  }
}

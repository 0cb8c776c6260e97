package dev.bqgate.dialect.syntax.tree;

import dev.bqgate.dialect.syntax.Position;
import java.util.List;

/**
 * The name of a table, dataset or routine, split at its dots whether or not they were inside
 * backticks. A domain-scoped project such as {@code example.com:p} is one part.
 */
public record ObjectName(Position at, List<String> parts) implements Node {
  @Override
  public String toString() {
    return String.join(".", parts);
  }
}

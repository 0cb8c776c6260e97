package dev.bqgate.dialect.syntax.tree;

import dev.bqgate.dialect.syntax.Position;
import java.util.List;

/** A part of a syntax tree. Every node is a record. */
public interface Node {
  Position at();

  /** The nodes directly below this one, in the order of its components. */
  default List<Node> children() {
    return Children.of(this);
  }
}

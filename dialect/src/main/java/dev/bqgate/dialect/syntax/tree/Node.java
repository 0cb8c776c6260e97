package dev.bqgate.dialect.syntax.tree;

import dev.bqgate.dialect.syntax.Position;
import java.util.List;
import java.util.function.UnaryOperator;

/** A part of a syntax tree. Every node is a record. */
public interface Node {
  Position at();

  /** The nodes directly below this one, in the order of its components. */
  default List<Node> children() {
    return Components.children(this);
  }

  /** A copy in which each component, or each element of one that is a list, has been replaced. */
  default Node map(UnaryOperator<Object> replacement) {
    return Components.map(this, replacement);
  }
}

package dev.bqgate.dialect.syntax.tree;

import dev.bqgate.dialect.syntax.Position;
import java.util.List;

/** A GROUP BY clause. A key may be an alias, or a position given as an integer literal. */
public sealed interface GroupBy extends Node {
  record Keys(Position at, List<Expression> keys) implements GroupBy {}

  record All(Position at) implements GroupBy {}

  /** Each group is one key, or several that were written in parentheses. */
  record Rollup(Position at, List<List<Expression>> groups) implements GroupBy {}

  record Cube(Position at, List<List<Expression>> groups) implements GroupBy {}

  /** GROUPING SETS, whose members are keys, rollups and cubes. */
  record Sets(Position at, List<GroupBy> sets) implements GroupBy {}
}

package dev.bqgate.dialect.syntax.statement;

import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Node;
import java.util.List;

/**
 * One entry of an UPDATE's SET clause. The target is a column, perhaps with an alias before it and
 * fields after it.
 */
public record Assignment(Position at, List<String> target, Expression value) implements Node {}

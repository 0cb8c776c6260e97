package dev.bqgate.dialect.syntax.statement;

import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Node;

/** One entry of an OPTIONS list. */
public record Option(Position at, String name, Expression value) implements Node {}

package dev.bqgate.dialect.legacy.query;

import dev.bqgate.dialect.legacy.tree.LegacyExpression;
import dev.bqgate.dialect.syntax.Position;

/**
 * One field of a select list, with stars spelled out.
 *
 * @param name its legacy name, which may hold dots
 * @param written the name with the table qualifier that the query gave it, if that was dropped
 */
record Entry(Position at, String name, String written, LegacyExpression expression) {}

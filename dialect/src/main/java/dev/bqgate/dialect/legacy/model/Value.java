package dev.bqgate.dialect.legacy.model;

import dev.bqgate.dialect.syntax.tree.Expression;
import java.util.List;

/**
 * A translated expression.
 *
 * @param level where it varies: its SQL may name the element of this level and of those above it
 */
public record Value(Expression sql, Type type, Level level) {
  public Value with(Expression newSql, Type newType) {
    return new Value(newSql, newType, level);
  }

  public boolean isRepeated() {
    return !level.isFlat();
  }

  public static List<Expression> sql(List<Value> values) {
    return values.stream().map(Value::sql).toList();
  }
}

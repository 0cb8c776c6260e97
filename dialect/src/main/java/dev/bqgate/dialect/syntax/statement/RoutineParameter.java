package dev.bqgate.dialect.syntax.statement;

import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Node;
import dev.bqgate.dialect.type.SqlType;
import org.jspecify.annotations.Nullable;

/** A parameter of a function or procedure. The type is null for ANY TYPE. */
public record RoutineParameter(Position at, Mode mode, String name, @Nullable SqlType type)
    implements Node {
  public enum Mode {
    IN,
    OUT,
    INOUT
  }
}

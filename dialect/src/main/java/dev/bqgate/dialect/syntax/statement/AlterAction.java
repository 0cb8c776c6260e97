package dev.bqgate.dialect.syntax.statement;

import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Node;
import dev.bqgate.dialect.syntax.tree.ObjectName;
import dev.bqgate.dialect.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One action of an ALTER statement. */
public sealed interface AlterAction extends Node {
  record SetOptions(Position at, List<Option> options) implements AlterAction {}

  record AddColumn(Position at, ColumnDefinition column, boolean ifNotExists)
      implements AlterAction {}

  record DropColumn(Position at, String column, boolean ifExists) implements AlterAction {}

  record RenameColumn(Position at, String column, boolean ifExists, String newName)
      implements AlterAction {}

  record RenameTo(Position at, ObjectName newName) implements AlterAction {}

  record SetColumnType(Position at, String column, boolean ifExists, SqlType type)
      implements AlterAction {}

  record SetColumnOptions(Position at, String column, boolean ifExists, List<Option> options)
      implements AlterAction {}

  /** A null value stands for DROP DEFAULT. */
  record SetColumnDefault(Position at, String column, boolean ifExists, @Nullable Expression value)
      implements AlterAction {}

  record DropNotNull(Position at, String column, boolean ifExists) implements AlterAction {}

  record AddConstraint(Position at, Constraint constraint, boolean ifNotExists)
      implements AlterAction {}

  /** A null name stands for the primary key. */
  record DropConstraint(Position at, @Nullable String name, boolean ifExists)
      implements AlterAction {}
}

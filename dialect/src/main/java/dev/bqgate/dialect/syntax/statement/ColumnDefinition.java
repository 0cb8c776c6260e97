package dev.bqgate.dialect.syntax.statement;

import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Node;
import dev.bqgate.dialect.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of CREATE TABLE or ADD COLUMN. The field holds its name, its type and NOT NULL. A key
 * written on the column joins the table's constraints.
 */
public record ColumnDefinition(
    Position at,
    Field field,
    @Nullable Expression defaultValue,
    @Nullable String collation,
    List<Option> options)
    implements Node {}

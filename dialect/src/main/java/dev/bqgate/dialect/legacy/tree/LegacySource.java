package dev.bqgate.dialect.legacy.tree;

import dev.bqgate.dialect.legacy.schema.TablePath;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.FromItem;
import dev.bqgate.dialect.syntax.tree.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source of rows in a legacy FROM clause. */
public sealed interface LegacySource extends Node {
  /** The decorator is empty, or starts with {@code @} or {@code $}. */
  record Table(Position at, TablePath path, String decorator) implements LegacySource {}

  record Derived(Position at, LegacyQuery query) implements LegacySource {}

  record Aliased(Position at, LegacySource source, String alias) implements LegacySource {}

  /** In legacy SQL a comma between tables means UNION ALL by column name, not a join. */
  record Union(Position at, List<LegacySource> parts) implements LegacySource {}

  record Join(
      Position at,
      FromItem.JoinKind kind,
      LegacySource left,
      LegacySource right,
      @Nullable LegacyExpression on)
      implements LegacySource {}

  record Flatten(Position at, LegacySource source, String path) implements LegacySource {}

  record DateRange(
      Position at, TablePath prefix, LegacyExpression first, LegacyExpression last, boolean strict)
      implements LegacySource {}

  /** The table of {@code dataset} is empty, and the filter is the parsed string argument. */
  record TableQuery(Position at, TablePath dataset, LegacyExpression filter)
      implements LegacySource {}

  /** An inline JavaScript function: {@code js(source, column, ..., 'schema', 'code')}. */
  record JavaScript(
      Position at,
      LegacySource source,
      List<LegacyExpression.Name> columns,
      String schema,
      String code)
      implements LegacySource {}
}

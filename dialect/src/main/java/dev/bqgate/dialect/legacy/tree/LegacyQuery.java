package dev.bqgate.dialect.legacy.tree;

import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Node;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A legacy SELECT. */
public record LegacyQuery(
    Position at,
    List<Item> items,
    @Nullable LegacySource from,
    @Nullable LegacyExpression where,
    @Nullable Omit omit,
    List<LegacyExpression> groupBy,
    boolean rollup,
    @Nullable LegacyExpression having,
    List<Sort> orderBy,
    @Nullable Expression limit,
    @Nullable Expression offset)
    implements Node {

  /** An entry of the select list. */
  public sealed interface Item extends Node {}

  public record Selected(Position at, LegacyExpression value, @Nullable String alias)
      implements Item {
    /** The name that the query gives it, which is empty for an expression without an alias. */
    public String name() {
      return alias != null
          ? alias
          : value instanceof LegacyExpression.Name field ? field.text() : "";
    }
  }

  /** {@code *}, or {@code prefix.*} for a table or a record. */
  public record Star(Position at, @Nullable String prefix) implements Item {}

  /** OMIT IF. A null node stands for RECORD. */
  public record Omit(Position at, @Nullable String node, LegacyExpression condition)
      implements Node {}

  public record Sort(Position at, LegacyExpression value, boolean descending) implements Node {}

  /** The entries of the select list that are not stars. */
  public List<Selected> selected() {
    return items.stream().filter(Selected.class::isInstance).map(Selected.class::cast).toList();
  }

  /** The expressions of HAVING and ORDER BY, which see the aliases of the select list. */
  public List<LegacyExpression> afterSelect() {
    return Stream.concat(Stream.ofNullable(having), orderBy.stream().map(Sort::value)).toList();
  }

  public static LegacyQuery of(
      List<Item> items, LegacySource from, @Nullable LegacyExpression where) {
    return new LegacyQuery(
        from.at(), items, from, where, null, List.of(), false, null, List.of(), null, null);
  }

  /** The aggregates that run over this query's groups. */
  public Stream<LegacyExpression.Call> aggregates() {
    return Stream.concat(selected().stream().map(Selected::value), afterSelect().stream())
        .flatMap(expression -> Calls.groupAggregates(expression).stream());
  }

  public boolean isGrouped() {
    return !groupBy.isEmpty() || aggregates().findAny().isPresent();
  }
}

package dev.bqgate.dialect.legacy.infer;

import dev.bqgate.dialect.legacy.infer.Origins.Origin;
import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.schema.TablePath;
import dev.bqgate.dialect.legacy.tree.Calls;
import dev.bqgate.dialect.legacy.tree.LegacyExpression;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Call;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Name;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Within;
import dev.bqgate.dialect.legacy.tree.LegacyQuery;
import dev.bqgate.dialect.legacy.tree.LegacySource;
import dev.bqgate.dialect.syntax.tree.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks a query, and tells the inferred tables which fields it reads and which must repeat. */
final class FieldFinder {
  private final Origins origins;

  // What the query says outright comes first, so that the guesses can build on it.
  private final List<Runnable> statements = new ArrayList<>();
  private final List<Runnable> guesses = new ArrayList<>();

  private FieldFinder(Origins origins) {
    this.origins = origins;
  }

  static void find(LegacyQuery query, Function<TablePath, InferredTable> tables, Context context) {
    // Qualified names settle first which side of a join has a field.
    new FieldFinder(new Origins(tables, context, false)).query(query);
    FieldFinder finder = new FieldFinder(new Origins(tables, context, true));
    finder.query(query);
    finder.statements.forEach(Runnable::run);
    finder.guesses.forEach(Runnable::run);
  }

  private void query(LegacyQuery query) {
    LegacySource from = query.from();
    if (from != null) {
      source(from);
    }
    query.selected().forEach(item -> expression(item.value(), from, null, query));
    Stream.ofNullable(query.where()).forEach(where -> expression(where, from, null, query));
    Sql.concat(query.groupBy(), query.afterSelect())
        .forEach(clause -> expression(clause, from, query, query));
    LegacyQuery.Omit omit = query.omit();
    if (omit != null) {
      expression(new Within(omit.at(), omit.condition(), omit.node()), from, null, query);
    }
  }

  private void source(LegacySource source) {
    for (Node child : source.children()) {
      if (child instanceof LegacySource inner) {
        source(inner);
      } else if (child instanceof LegacyQuery query) {
        query(query);
      } else if (source instanceof LegacySource.JavaScript script) {
        expression(child, script.source(), null, null);
      } else {
        expression(child, source instanceof LegacySource.Join ? source : null, null, null);
      }
    }
    if (source instanceof LegacySource.Flatten flatten) {
      guesses.add(() -> repeat(origins.of(flatten.source(), flatten.path()), 0));
    }
  }

  /** Names are aliases if they are in the select list of {@code aliases}, and otherwise fields. */
  private void expression(
      Node node,
      @Nullable LegacySource from,
      @Nullable LegacyQuery aliases,
      @Nullable LegacyQuery query) {
    if (node instanceof Name name) {
      if (aliases == null || !isAlias(name, aliases)) {
        origins.of(from, name.text()).forEach(origin -> origin.table().add(origin.name()));
      }
      return;
    }
    if (node instanceof LegacyQuery subquery) {
      query(subquery);
      return;
    }
    boolean seesAliases =
        Calls.isWindow(node) || (node instanceof Call call && call.name().equals("GROUPING"));
    for (Node child : node.children()) {
      expression(
          child, from, seesAliases ? query : Calls.isAggregate(node) ? null : aliases, query);
    }
    if (node instanceof Within within) {
      within(within, from);
    } else if (node instanceof Call call && call.name().equals("POSITION")) {
      guesses.add(() -> repeat(origins.of(from, call), 0));
    }
  }

  private boolean isAlias(Name name, LegacyQuery query) {
    LegacyQuery.Selected item = origins.item(query, name.text());
    return item != null
        && item.name().equalsIgnoreCase(name.text())
        && !Calls.contains(item, node -> node == name);
  }

  private void within(Within within, @Nullable LegacySource from) {
    String node = within.node();
    Supplier<Set<Origin>> nodes = () -> node == null ? Set.of() : origins.of(from, node);
    statements.add(() -> nodes.get().forEach(origin -> origin.table().markRepeated(origin.name())));
    for (Call aggregate : Calls.groupAggregates(within.value())) {
      guesses.add(
          () ->
              aggregated(
                  aggregate,
                  from,
                  nodes.get().stream().mapToInt(origin -> origin.path().size()).max().orElse(0)));
    }
  }

  private void aggregated(Call aggregate, @Nullable LegacySource from, int nodeDepth) {
    Set<Origin> read = new LinkedHashSet<>();
    for (LegacyExpression argument : aggregate.arguments()) {
      read.addAll(origins.of(from, argument));
      Calls.groupAggregates(argument).forEach(inner -> aggregated(inner, from, nodeDepth));
    }
    repeat(read, nodeDepth);
  }

  /**
   * Makes one of the fields repeat below a depth, unless one already does. In the longest path,
   * that is taken to be the record that holds the field, or else the field itself.
   */
  private static void repeat(Set<Origin> fields, int depth) {
    Map<InferredTable, List<Origin>> byTable =
        fields.stream()
            .collect(Collectors.groupingBy(Origin::table, LinkedHashMap::new, Collectors.toList()));
    if (fields.contains(Origins.COMPUTED_LIST)) {
      return;
    }
    byTable.forEach(
        (table, own) -> {
          if (own.stream()
              .noneMatch(
                  field -> table.repeatsBelow(field.path(), Math.max(depth, field.flattened())))) {
            Origin longest =
                Collections.max(
                    own,
                    Comparator.comparingInt(
                        field -> field.path().size() - Math.max(depth, field.flattened())));
            int free = longest.path().size() - Math.max(depth, longest.flattened());
            int end = longest.path().size() - (free > 1 && !table.isRecord(longest.name()) ? 1 : 0);
            if (free > 0) {
              table.markRepeated(String.join(".", longest.path().subList(0, end)));
            }
          }
        });
  }
}

package dev.bqgate.dialect.legacy.infer;

import dev.bqgate.dialect.legacy.model.Aliases;
import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.schema.TablePath;
import dev.bqgate.dialect.legacy.source.Decorators;
import dev.bqgate.dialect.legacy.source.MetaTables;
import dev.bqgate.dialect.legacy.source.TableFilter;
import dev.bqgate.dialect.legacy.tree.Calls;
import dev.bqgate.dialect.legacy.tree.LegacyExpression;
import dev.bqgate.dialect.legacy.tree.LegacyQuery;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Item;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Selected;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Star;
import dev.bqgate.dialect.legacy.tree.LegacySource;
import dev.bqgate.dialect.legacy.tree.LegacySource.Aliased;
import dev.bqgate.dialect.legacy.tree.LegacySource.DateRange;
import dev.bqgate.dialect.legacy.tree.LegacySource.Derived;
import dev.bqgate.dialect.legacy.tree.LegacySource.Flatten;
import dev.bqgate.dialect.legacy.tree.LegacySource.JavaScript;
import dev.bqgate.dialect.legacy.tree.LegacySource.Join;
import dev.bqgate.dialect.legacy.tree.LegacySource.Table;
import dev.bqgate.dialect.legacy.tree.LegacySource.TableQuery;
import dev.bqgate.dialect.legacy.tree.LegacySource.Union;
import dev.bqgate.dialect.syntax.parser.Builders;
import dev.bqgate.dialect.syntax.tree.Node;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Traces a name through subqueries, joins and unions to the fields of tables that it reads. */
final class Origins {
  /**
   * A field of a table.
   *
   * @param flattened how many of the path's first parts FLATTEN has already made single
   */
  record Origin(InferredTable table, List<String> path, int flattened) {
    String name() {
      return String.join(".", path);
    }
  }

  /** Stands for a list that the query itself makes, as SPLIT does. */
  static final Origin COMPUTED_LIST = new Origin(new InferredTable(), List.of(""), 1);

  /** How sure it is that a source has a name. */
  private enum Match {
    NONE,
    POSSIBLE,
    CERTAIN
  }

  private record Trace(Match match, Set<Origin> origins) {
    static final Trace NONE = new Trace(Match.NONE, Set.of());
  }

  private final Function<TablePath, InferredTable> tables;
  private final Context context;
  private final boolean guessing;
  private final IdentityHashMap<LegacySource, Map<String, Trace>> traces = new IdentityHashMap<>();
  private final IdentityHashMap<LegacyQuery, Map<String, Selected>> itemsByName =
      new IdentityHashMap<>();

  /** Unless guessing, a name that several sides of a join could have is traced to none. */
  Origins(Function<TablePath, InferredTable> tables, Context context, boolean guessing) {
    this.tables = tables;
    this.context = context;
    this.guessing = guessing;
  }

  Set<Origin> of(@Nullable LegacySource source, String name) {
    return trace(source, name).origins();
  }

  /** What an expression reads for each element, which leaves out what it has aggregated. */
  Set<Origin> of(@Nullable LegacySource source, Node expression) {
    Set<Origin> origins = new LinkedHashSet<>();
    for (Node node :
        Calls.outermost(
            expression,
            found ->
                found instanceof LegacyExpression.Name
                    || Calls.makesRepeated(found)
                    || Calls.isAggregate(found)
                    || Calls.isPick(found))) {
      if (node instanceof LegacyExpression.Name name) {
        origins.addAll(of(source, name.text()));
      } else if (Calls.makesRepeated(node)) {
        origins.add(COMPUTED_LIST);
      }
    }
    return origins;
  }

  /** The entry of the select list that a name, or the tail of a name, refers to. */
  @Nullable Selected item(LegacyQuery query, String name) {
    return itemsByName.computeIfAbsent(query, Origins::index).get(Aliases.key(name));
  }

  private static Map<String, Selected> index(LegacyQuery query) {
    Map<String, Selected> items = new HashMap<>();
    query.selected().forEach(item -> items.putIfAbsent(Aliases.key(item.name()), item));
    for (Selected item : query.selected()) {
      Aliases.tails(item.name()).forEach(tail -> items.putIfAbsent(tail, item));
    }
    return items;
  }

  private Trace trace(@Nullable LegacySource source, String name) {
    if (source == null) {
      return Trace.NONE;
    }
    Map<String, Trace> known = traces.computeIfAbsent(source, unused -> new HashMap<>());
    Trace trace = known.get(name);
    if (trace == null) {
      trace = search(source, name);
      context.spend(1 + trace.origins().size() / 8, source.at());
      known.put(name, trace);
    }
    return trace;
  }

  private Trace search(LegacySource source, String name) {
    if (source instanceof Aliased aliased) {
      String rest = Aliases.after(List.of(aliased.alias()), name);
      // The name may also be that of a subquery's field, dots and all.
      Trace whole = trace(aliased.source(), name);
      return rest == null || (whole.match() == Match.CERTAIN && aliased.source() instanceof Derived)
          ? whole
          : certain(trace(aliased.source(), rest));
    }
    if (source instanceof Derived derived) {
      return inSubquery(derived.query(), name);
    }
    if (source instanceof Union union) {
      List<Trace> parts = Builders.each(union.parts(), part -> trace(part, name));
      Set<Origin> origins = new LinkedHashSet<>();
      parts.forEach(part -> origins.addAll(part.origins()));
      return new Trace(Collections.max(Builders.each(parts, Trace::match)), origins);
    }
    if (source instanceof Join join) {
      Trace left = trace(join.left(), name);
      Trace right = trace(join.right(), name);
      if (left.match() == Match.POSSIBLE && right.match() == Match.POSSIBLE && !guessing) {
        return new Trace(Match.POSSIBLE, Set.of());
      }
      return right.match().compareTo(left.match()) > 0 ? right : left;
    }
    if (source instanceof Flatten flatten) {
      return flattened(trace(flatten.source(), name), of(flatten.source(), flatten.path()));
    }
    if (source instanceof JavaScript script) {
      return Aliases.key(script.schema())
              .matches("(?s).*['\"]" + Pattern.quote(Aliases.key(name)) + "['\"].*")
          ? new Trace(Match.CERTAIN, Set.of())
          : Trace.NONE;
    }
    return inTable(source, name);
  }

  private Trace inTable(LegacySource source, String name) {
    String rest =
        source instanceof Table table ? Aliases.after(table.path().qualifiers(), name) : null;
    InferredTable table = tables.apply(pathOf(source));
    String path = rest == null ? name : rest;
    if (path.equalsIgnoreCase(Decorators.PARTITION_TIME)
        || (source instanceof Table meta
            && MetaTables.isMetaTable(meta.path(), meta.decorator()))) {
      return new Trace(Match.POSSIBLE, Set.of());
    }
    return new Trace(
        rest != null || table.has(path) ? Match.CERTAIN : Match.POSSIBLE,
        Set.of(new Origin(table, List.of(path.split("\\.", -1)), 0)));
  }

  /** The name under which the translator will ask for the schema. */
  private static TablePath pathOf(LegacySource source) {
    if (source instanceof DateRange range) {
      return range.prefix().sibling(range.prefix().table() + "*");
    }
    return source instanceof TableQuery query
        ? query.dataset().sibling(TableFilter.prefixOf(query.filter()) + "*")
        : ((Table) source).path();
  }

  private Trace inSubquery(LegacyQuery query, String name) {
    Selected item = item(query, name);
    if (item != null) {
      return new Trace(
          Match.CERTAIN,
          !query.groupBy().isEmpty()
              ? onlyComputed(of(query.from(), item.value()))
              : of(query.from(), item.value()));
    }
    Trace best = Trace.NONE;
    for (Item entry : query.items()) {
      if (entry instanceof Star star) {
        boolean prefixed =
            star.prefix() == null || Aliases.after(List.of(star.prefix()), name) != null;
        Trace inner = trace(query.from(), prefixed ? name : star.prefix() + "." + name);
        boolean known =
            inner.origins().stream().allMatch(origin -> origin.table().has(origin.name()));
        Trace trace =
            inner.match() == Match.CERTAIN && !prefixed && !known
                ? new Trace(Match.POSSIBLE, inner.origins())
                : inner;
        best = trace.match().compareTo(best.match()) > 0 ? trace : best;
      }
    }
    if (best.match() != Match.NONE) {
      return best;
    }
    // FLATTEN and WITHIN can still name the record that a selected field came from.
    Set<Origin> records = new LinkedHashSet<>(of(query.from(), name));
    records.removeIf(origin -> !origin.table().isRecord(origin.name()));
    return new Trace(records.isEmpty() ? Match.NONE : Match.POSSIBLE, records);
  }

  private static Set<Origin> onlyComputed(Set<Origin> origins) {
    return origins.contains(COMPUTED_LIST) ? Set.of(COMPUTED_LIST) : Set.of();
  }

  private static Trace certain(Trace trace) {
    return trace.match() == Match.NONE ? trace : new Trace(Match.CERTAIN, trace.origins());
  }

  private static Trace flattened(Trace trace, Set<Origin> nodes) {
    Map<InferredTable, List<String>> paths = new HashMap<>();
    nodes.forEach(node -> paths.put(node.table(), node.path()));
    Set<Origin> origins = new LinkedHashSet<>();
    for (Origin origin : trace.origins()) {
      List<String> node = paths.getOrDefault(origin.table(), List.of());
      boolean under =
          node.size() > origin.flattened()
              && Aliases.key(origin.name() + ".")
                  .startsWith(Aliases.key(String.join(".", node) + "."));
      origins.add(under ? new Origin(origin.table(), origin.path(), node.size()) : origin);
    }
    return new Trace(trace.match(), origins);
  }
}

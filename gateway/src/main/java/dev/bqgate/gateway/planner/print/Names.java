package dev.bqgate.gateway.planner.print;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The relations and WITH queries that a part of a statement can see, innermost first. */
record Names(@Nullable Names outer, List<Relation> relations, Map<String, WithQuery> withQueries) {
  static final Names NONE = new Names(null, List.of(), Map.of());

  /** A WITH query's name and columns as printed. */
  record WithQuery(String name, List<String> columns) {}

  Names with(List<Relation> inner) {
    return new Names(this, inner, Map.of());
  }

  Names with(String name, WithQuery query) {
    return new Names(this, List.of(), Map.of(name.toLowerCase(Locale.ROOT), query));
  }

  Relation relation(String name) {
    for (Names level = this; level != null; level = level.outer) {
      for (Relation relation : level.relations) {
        if (relation.isNamed(name)) {
          return relation;
        }
      }
    }
    throw new Untranslatable("the lateral reference to " + name);
  }

  @Nullable WithQuery withQuery(String name) {
    WithQuery query = withQueries.get(name.toLowerCase(Locale.ROOT));
    return query != null || outer == null ? query : outer.withQuery(name);
  }
}

package dev.bqgate.dialect.legacy.query;

import dev.bqgate.dialect.legacy.model.Aliases;
import dev.bqgate.dialect.legacy.model.Level;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.FromItem;
import dev.bqgate.dialect.syntax.tree.Node;
import dev.bqgate.dialect.syntax.tree.Query;
import dev.bqgate.dialect.syntax.tree.QueryBody;
import dev.bqgate.dialect.syntax.tree.SelectItem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drops the table alias from the names of a finished SELECT where they need none, and aliases that
 * only repeat a column's name. Names are qualified while it is built because only then is it known
 * what could capture them.
 */
final class Qualifiers {
  private final Scope scope;

  /** The alias to drop, if there is one source and none of its arrays puts fields in scope. */
  private final @Nullable String alias;

  /** The aliases of the select list that hide a column from the clauses after it. */
  private final Aliases hiding = new Aliases();

  private boolean stillUsed;

  Qualifiers(Scope scope, List<SelectItem> items) {
    this.scope = scope;
    boolean single =
        scope.bindings().size() == 1
            && scope.bindings().get(0).levels().stream().noneMatch(Level::isUnnested);
    this.alias = single ? scope.bindings().get(0).alias() : null;
    for (SelectItem item : items) {
      if (item instanceof SelectItem.Single named
          && named.alias() != null
          && !named.value().equals(Sql.path(String.valueOf(alias), named.alias()))) {
        hiding.reserve(named.alias());
      }
    }
  }

  /**
   * Whether the source must be given its alias. A table's own name would hide a column of that
   * name.
   */
  boolean needsAlias() {
    return alias == null || stillUsed || scope.hasColumn(scope.bindings().get(0).tableName());
  }

  List<SelectItem> inSelectList(List<SelectItem> items) {
    List<SelectItem> shown = new ArrayList<>();
    for (SelectItem item : items) {
      if (item instanceof SelectItem.Single) {
        shown.add(beforeSelect(item));
      } else if (alias != null && !scope.hasFlattened()) {
        shown.add(new SelectItem.All(item.at(), null, List.of(), List.of()));
      } else {
        stillUsed = true;
        shown.add(item);
      }
    }
    return shown;
  }

  <T extends Node> T beforeSelect(T node) {
    return rewriteAs(node, new Aliases());
  }

  <T extends Node> T afterSelect(T node) {
    return rewriteAs(node, hiding);
  }

  // Each node is replaced by one of its own class.
  @SuppressWarnings("unchecked")
  private <T extends Node> T rewriteAs(T node, Aliases hidden) {
    return (T) rewrite(node, hidden);
  }

  private Object rewrite(Object part, Aliases hidden) {
    if (part instanceof Expression.Path path) {
      if (path.parts().size() < 2 || !path.parts().get(0).equals(alias)) {
        return path;
      }
      stillUsed |= hidden.isTaken(path.parts().get(1));
      return hidden.isTaken(path.parts().get(1))
          ? path
          : new Expression.Path(path.at(), path.parts().subList(1, path.parts().size()));
    }
    if (!(part instanceof Node node) || (node instanceof Query query && !isOverElements(query))) {
      return part;
    }
    Node rewritten = node.map(component -> rewrite(component, hidden));
    return rewritten instanceof SelectItem.Single item
            && item.value() instanceof Expression.Path path
            && path.parts().get(path.parts().size() - 1).equals(item.alias())
        ? new SelectItem.Single(item.at(), path, null)
        : rewritten;
  }

  /** Any other subquery is the legacy query's own, which is finished and never correlated. */
  private static boolean isOverElements(Query query) {
    FromItem from = query.body() instanceof QueryBody.Select select ? select.from() : null;
    while (from instanceof FromItem.Join join) {
      from = join.left();
    }
    return from instanceof FromItem.Unnest;
  }
}

package dev.bqgate.dialect.legacy.query;

import dev.bqgate.dialect.legacy.function.ScalarFunctions;
import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.tree.LegacyExpression;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Call;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Literal;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Operation;
import dev.bqgate.dialect.legacy.tree.LegacyQuery;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Item;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Selected;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Sort;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Star;
import dev.bqgate.dialect.legacy.tree.LegacySource;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Rewrites {@code SELECT TOP(x, n, m), COUNT(*)} as the grouped query that it estimates. */
final class Top {
  private static final long DEFAULT_ROWS = 20;

  private Top() {}

  /** Returns any other query as it is. */
  static LegacyQuery rewrite(LegacyQuery query, Context context) {
    List<Selected> items = query.selected();
    int top = items.stream().map(item -> isCall(item, "TOP")).toList().indexOf(true);
    if (top < 0
        || query.items().size() != 2
        || items.size() != 2
        || !query.groupBy().isEmpty()
        || !isCall(items.get(1 - top), "COUNT")) {
      return query;
    }
    Call call = (Call) items.get(top).value();
    ScalarFunctions.expectArguments(call, 1, 3);
    context.note(call.at(), "TOP is now exact. Legacy SQL estimated the values and their counts.");
    Selected count = items.get(1 - top);
    LegacyExpression scaled =
        call.arguments().size() < 3
            ? count.value()
            : new Operation(
                count.at(), "*", false, List.of(count.value(), call.arguments().get(2)));
    // Both keep the names that they had as unnamed expressions.
    List<Item> rewritten = new ArrayList<>(items);
    String unnamed = top == 1 && count.alias() == null ? "f1_" : "f0_";
    rewritten.set(
        top,
        new Selected(
            call.at(),
            call.arguments().get(0),
            Objects.requireNonNullElse(items.get(top).alias(), unnamed)));
    rewritten.set(1 - top, new Selected(count.at(), scaled, count.alias()));
    LegacyQuery ranked =
        new LegacyQuery(
            query.at(),
            rewritten,
            query.from(),
            query.where(),
            query.omit(),
            List.of(position(top)),
            false,
            null,
            List.of(new Sort(Position.NONE, position(1 - top), true)),
            Sql.integer(rows(call)),
            null);
    if (query.having() == null && query.orderBy().isEmpty() && query.limit() == null) {
      return ranked;
    }
    return new LegacyQuery(
        query.at(),
        List.of(new Star(query.at(), null)),
        new LegacySource.Derived(query.at(), ranked),
        query.having(),
        null,
        List.of(),
        false,
        null,
        query.orderBy().isEmpty() ? ranked.orderBy() : query.orderBy(),
        query.limit(),
        query.offset());
  }

  private static long rows(Call top) {
    if (top.arguments().size() < 2) {
      return DEFAULT_ROWS;
    }
    if (top.arguments().get(1) instanceof Literal literal
        && literal.value() instanceof Expression.IntegerLiteral rows
        && rows.value() >= 0) {
      return rows.value();
    }
    throw new TranslationException("TOP needs a constant number of rows", top.at());
  }

  private static boolean isCall(Selected item, String name) {
    return item.value() instanceof Call call && call.name().equals(name) && call.over() == null;
  }

  private static LegacyExpression position(int index) {
    return new Literal(Position.NONE, Sql.integer(index + 1L));
  }
}

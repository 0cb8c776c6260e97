package dev.bqgate.dialect.legacy.query;

import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Level;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.tree.LegacyExpression;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Operation;
import dev.bqgate.dialect.legacy.tree.LegacyQuery;
import dev.bqgate.dialect.syntax.tree.Expression;
import java.util.ArrayList;
import java.util.List;

/** Turns WHERE, OMIT IF and a HAVING that follows no grouping into filters on levels. */
final class Filters {
  private Filters() {}

  /** Each conjunct filters the level that it reads. */
  static void where(LegacyExpression condition, ExpressionTranslator translator) {
    List<Value> conjuncts = new ArrayList<>();
    boolean conjunction =
        condition instanceof Operation operation && operation.operator().equals("AND");
    for (LegacyExpression conjunct :
        conjunction ? ((Operation) condition).operands() : List.of(condition)) {
      conjuncts.add(translator.condition(conjunct));
    }
    Level record = translator.scope().record();
    record.deepest(conjuncts, condition.at());
    conjuncts.forEach(
        conjunct -> (conjunct.isRepeated() ? conjunct.level() : record).filter(conjunct.sql()));
  }

  static void omit(LegacyQuery.Omit omit, ExpressionTranslator translator, Context context) {
    Scope scope = translator.scope();
    Level level = omit.node() == null ? scope.record() : scope.node(omit.node(), omit.at());
    Value condition = translator.within(level).condition(omit.condition());
    if (!condition.level().encloses(level)) {
      throw new TranslationException(
          "The condition of OMIT has a value for each element of %s. Wrap it in SOME or EVERY"
              .formatted(condition.level().name()),
          omit.condition().at());
    }
    // NULL keeps the row, which NOT would drop.
    Expression keep = Sql.of("@a IS NOT TRUE", condition.sql());
    if (level.isFlat()) {
      scope.record().filter(keep);
      return;
    }
    context.note(
        omit.at(),
        "A record whose elements are all omitted is kept, with an empty list. Whether legacy SQL keeps it is not known.");
    level.offset();
    level.replaceArray(
        Elements.array(
            Sql.select(List.of(Sql.item(level.element())), level.unnest(), keep), level));
  }
}

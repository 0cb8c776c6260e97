package dev.bqgate.dialect.legacy.query;

import dev.bqgate.dialect.legacy.model.Aliases;
import dev.bqgate.dialect.legacy.model.Shape;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.tree.LegacyExpression;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Literal;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Name;
import dev.bqgate.dialect.legacy.tree.LegacyQuery;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Item;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Selected;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Star;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The entries of a select list under the names that legacy SQL gives them. */
final class SelectList {
  /** The entries from {@code start} up to {@code end} are all the known fields of one source. */
  record StarRun(Position at, Binding source, int start, int end) {}

  private final List<Entry> entries = new ArrayList<>();
  private final List<StarRun> stars = new ArrayList<>();
  private final Map<String, Integer> indexes = new HashMap<>();
  private final ExpressionTranslator translator;
  private final Scope scope;
  private boolean partial;

  SelectList(LegacyQuery query, ExpressionTranslator translator) {
    this.translator = translator;
    this.scope = translator.scope();
    Aliases used = new Aliases();
    namesIn(query).forEach(used::reserve);
    int unnamed = 0;
    for (Item item : query.items()) {
      if (item instanceof Star star) {
        expand(star);
      } else if (item instanceof Selected selected && selected.alias() != null) {
        add(item.at(), selected.alias(), selected.alias(), selected.value());
      } else if (((Selected) item).value() instanceof Name field) {
        add(item.at(), nameOf(field), field.text(), field);
      } else {
        while (used.isTaken("f" + unnamed + "_") || indexes.containsKey("f" + unnamed + "_")) {
          unnamed++;
        }
        String name = "f" + unnamed++ + "_";
        add(item.at(), name, name, ((Selected) item).value());
      }
    }
  }

  /** The names that the query itself gives its fields. */
  static List<String> namesIn(LegacyQuery query) {
    return query.selected().stream().map(Selected::name).toList();
  }

  List<Entry> entries() {
    return entries;
  }

  List<StarRun> stars() {
    return stars;
  }

  /** Whether {@code record.*} was spelled out from an inferred schema. */
  boolean isPartial() {
    return partial;
  }

  /** The index of the entry with this name, or -1. */
  int indexOf(Name name) {
    return indexes.getOrDefault(Aliases.key(name.text()), -1);
  }

  /** The index of the entry that a key of GROUP BY or ORDER BY names or numbers, or -1. */
  int indexOfKey(LegacyExpression key) {
    if (!(key instanceof Literal literal
        && literal.value() instanceof Expression.IntegerLiteral position)) {
      return key instanceof Name name ? indexOf(name) : -1;
    }
    for (StarRun star : stars) {
      if (star.start() < position.value()
          && star.source().relation().shape().coverage() != Shape.Coverage.COMPLETE) {
        throw new TranslationException(
            "Which field has this position depends on the schema behind *. Give the schemas, or name the field",
            key.at());
      }
    }
    if (position.value() < 1 || position.value() > entries.size()) {
      throw new TranslationException(
          "The select list has no position " + position.value(), key.at());
    }
    return (int) position.value() - 1;
  }

  /** Only a join keeps a table's qualifier in the name. */
  private String nameOf(Name field) {
    if (scope.isJoin()) {
      return field.text();
    }
    Column column = scope.column(field);
    String unqualified = column.source().unqualify(field.text());
    return unqualified == null || column.leaf().name().equalsIgnoreCase(field.text())
        ? field.text()
        : unqualified;
  }

  private void expand(Star star) {
    String prefix = star.prefix();
    List<Binding> sources =
        scope.bindings().stream()
            .filter(source -> prefix == null || "".equals(source.unqualify(prefix + ".")))
            .toList();
    for (Binding source : sources) {
      int start = entries.size();
      source.columns().forEach(column -> add(star, column, scope.isJoin()));
      stars.add(new StarRun(star.at(), source, start, entries.size()));
    }
    if (sources.isEmpty()) {
      List<Column> fields = prefix == null ? List.of() : scope.under(prefix);
      if (prefix == null || fields.isEmpty()) {
        throw new TranslationException(
            "No table or record with known fields stands behind this *", star.at());
      }
      fields.forEach(
          column -> add(star, column, scope.isJoin() && column.source().unqualify(prefix) != null));
      partial |= fields.get(0).source().relation().shape().coverage() != Shape.Coverage.COMPLETE;
    }
  }

  private void add(Star star, Column column, boolean prefixed) {
    String name = (prefixed ? column.source().prefix() : "") + column.leaf().name();
    Name field = new Name(star.at(), name);
    translator.give(field, column.value());
    add(star.at(), name, prefixed ? name : column.leaf().written(), field);
  }

  private void add(Position at, String name, String written, LegacyExpression expression) {
    indexes.putIfAbsent(Aliases.key(name), entries.size());
    indexes.putIfAbsent(Aliases.key(written), entries.size());
    entries.add(new Entry(at, name, written, expression));
  }

  boolean isFromStar(int entry) {
    return stars.stream().anyMatch(star -> entry >= star.start() && entry < star.end());
  }
}

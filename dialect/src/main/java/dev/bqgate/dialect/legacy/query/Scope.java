package dev.bqgate.dialect.legacy.query;

import dev.bqgate.dialect.legacy.model.Aliases;
import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Level;
import dev.bqgate.dialect.legacy.model.Relation;
import dev.bqgate.dialect.legacy.model.Shape;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.model.Type;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.tree.LegacyExpression;
import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.FromItem;
import dev.bqgate.dialect.syntax.tree.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The sources of one SELECT: what its names mean, and its FROM clause so far. */
final class Scope {
  private final Aliases aliases = new Aliases();
  private final Level record = Level.record(aliases);
  private final List<Binding> bindings = new ArrayList<>();
  private final Map<Expression, Level> computedLevels = new HashMap<>();
  private final Set<Level> flattened = new LinkedHashSet<>();
  private final Aliases storedColumns = new Aliases();
  private final Elements elements;

  /** The first source that names can refer to. */
  private int firstVisible;

  /** Built last, when it is known which offsets and aliases are used. */
  private Function<Boolean, @Nullable FromItem> from = aliased -> null;

  /** The aliases of tables and elements will differ from the given names of the select list. */
  Scope(Context context, List<String> reserved) {
    this.elements = new Elements(context);
    for (String name : reserved) {
      aliases.reserve(name.replace('.', '_'));
    }
  }

  static Scope over(Context context, Relation relation, List<String> reserved) {
    Scope scope = new Scope(context, reserved);
    scope.setFrom(scope.bind(relation, List.of())::from);
    return scope;
  }

  Binding bind(Relation relation, List<String> qualifiers) {
    for (Shape.Leaf leaf : relation.shape().leaves()) {
      storedColumns.reserve(leaf.column());
      // UNNEST puts the fields of an element in scope, where they could hide an alias.
      leaf.path().stream().limit(1).forEach(aliases::reserve);
      for (Shape.Repetition array = leaf.repetition(); array != null; array = array.parent()) {
        aliases.reserve(array.path().get(0));
      }
    }
    boolean usable =
        !qualifiers.isEmpty()
            && Identifiers.isWord(qualifiers.get(0))
            && !aliases.isTaken(qualifiers.get(0));
    Binding binding =
        new Binding(relation, qualifiers, aliases.fresh(usable ? qualifiers.get(0) : "t"), record);
    bindings.add(binding);
    return binding;
  }

  void setFrom(Function<Boolean, ? extends @Nullable FromItem> builder) {
    from = builder::apply;
  }

  /** The FROM clause. A single source needs no alias if no name is qualified. */
  @Nullable FromItem from(Qualifiers qualifiers) {
    List<FromItem> unnests =
        flattened.stream().map(level -> qualifiers.beforeSelect(level.unnest())).toList();
    FromItem item = from.apply(qualifiers.needsAlias());
    for (FromItem unnest : unnests) {
      item = Sql.leftJoin(item == null ? Elements.ONE_ROW : item, unnest);
    }
    return item;
  }

  /** Joins the level and those above it, so that there is a row for each element. */
  void flatten(Level level) {
    for (Level step : level.pathFrom(record)) {
      step.markFlat();
      flattened.add(step);
    }
  }

  Level record() {
    return record;
  }

  Elements elements() {
    return elements;
  }

  List<Binding> bindings() {
    return bindings;
  }

  /** Whether GoogleSQL finds a column of this name in a source. */
  boolean hasColumn(String name) {
    return storedColumns.isTaken(name);
  }

  boolean hasFlattened() {
    return !flattened.isEmpty();
  }

  boolean isJoin() {
    return bindings.size() > 1;
  }

  /** The order in which rows arrive from a sorted subquery. */
  List<SortKey> order() {
    return bindings.size() == 1 ? bindings.get(0).order() : List.of();
  }

  /**
   * The elements of a computed array. Equal arrays share a level, so that their elements pair up.
   */
  Value elementsOf(Expression array, Type type, Level parent, String name) {
    Level level = computedLevels.computeIfAbsent(array, unused -> parent.child(name, array));
    return new Value(level.element(), type, level);
  }

  Value resolve(LegacyExpression.Name name) {
    Column column = column(name);
    Expression sql = column.value().sql();
    // Which of several inferred tables has an unqualified column is best left to BigQuery.
    boolean guessed =
        isJoin()
            && column.source().unqualify(name.text()) == null
            && bindings.stream()
                    .filter(binding -> binding.relation().shape().coverage() == Shape.Coverage.OPEN)
                    .count()
                > 1
            && column.source().relation().shape().coverage() == Shape.Coverage.OPEN;
    if (guessed
        && sql instanceof Expression.Path path
        && path.parts().get(0).equals(column.source().alias())) {
      sql = new Expression.Path(name.at(), path.parts().subList(1, path.parts().size()));
    }
    return column.value().with(Sql.at(name.at(), sql), column.value().type());
  }

  Column column(LegacyExpression.Name name) {
    List<Column> found = find(name.text());
    if (found.isEmpty()) {
      throw new TranslationException(
          under(name.text()).isEmpty()
              ? "There is no field " + name.text() + " here"
              : "%1$s is a record. Name one of its fields, or select %1$s.*".formatted(name.text()),
          name.at());
    }
    if (found.stream().map(Column::value).distinct().count() > 1) {
      throw new TranslationException(
          "The name " + name.text() + " is ambiguous. Qualify it, or give it an alias", name.at());
    }
    return found.get(0);
  }

  /** A field's own name comes before a qualified name, and both before the tail of a longer one. */
  List<Column> find(String name) {
    for (boolean exactly : new boolean[] {true, false}) {
      List<Column> found = search(name, (binding, rest) -> binding.named(rest, exactly));
      if (!found.isEmpty()) {
        return found;
      }
    }
    return List.of();
  }

  /** The fields that {@code prefix.*} selects. */
  List<Column> under(String prefix) {
    return search(
        prefix + ".",
        (binding, rest) ->
            binding.under(rest.isEmpty() ? "" : rest.substring(0, rest.length() - 1)));
  }

  /** The level that FLATTEN means by a name, which only its own sources can have. */
  Level nodeOfSourcesFrom(int first, String name, Position at) {
    firstVisible = first;
    Level level = node(name, at);
    firstVisible = 0;
    return level;
  }

  /** The level that WITHIN or OMIT means by a name. */
  Level node(String name, Position at) {
    List<Level> repeated =
        search(
            name,
            (binding, rest) ->
                binding.levels().stream().filter(level -> binding.isNameOf(level, rest)).toList());
    List<Column> leaves = find(name);
    if (!leaves.isEmpty() || !repeated.isEmpty()) {
      return leaves.isEmpty() ? repeated.get(0) : leaves.get(0).value().level();
    }
    // A record that does not itself repeat is at the level that all its fields share.
    List<Column> fields = under(name);
    if (fields.isEmpty()) {
      throw new TranslationException("There is no field or record " + name + " here", at);
    }
    Level shared = fields.get(0).value().level();
    for (Column field : fields) {
      while (!shared.encloses(field.value().level())) {
        shared = shared.parent();
      }
    }
    String lastPart = Aliases.key(name.substring(name.lastIndexOf('.') + 1));
    while (!shared.isFlat() && ("." + Aliases.key(shared.name())).contains("." + lastPart + ".")) {
      shared = shared.parent();
    }
    return shared;
  }

  private <T> List<T> search(String name, BiFunction<Binding, String, List<T>> lookup) {
    List<T> found = new ArrayList<>();
    List<Binding> visible = bindings.subList(firstVisible, bindings.size());
    visible.forEach(binding -> found.addAll(lookup.apply(binding, name)));
    if (found.isEmpty()) {
      for (Binding binding : visible) {
        String rest = binding.unqualify(name);
        found.addAll(rest == null ? List.of() : lookup.apply(binding, rest));
      }
    }
    return found;
  }
}

package dev.bqgate.dialect.legacy.query;

import static java.util.Objects.requireNonNull;

import dev.bqgate.dialect.legacy.function.Coercions;
import dev.bqgate.dialect.legacy.model.Aliases;
import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Level;
import dev.bqgate.dialect.legacy.model.Relation;
import dev.bqgate.dialect.legacy.model.Shape;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.model.Type;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Query;
import dev.bqgate.dialect.syntax.tree.QueryBody;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds legacy SQL's union, which matches fields by name and fills those missing with NULL. */
final class Unions {
  private final Context context;
  private final List<Relation> parts;
  private final Position at;

  /** The first leaf of each name, with the type that all leaves of that name convert to. */
  private final Map<String, Shape.Leaf> leaves = new LinkedHashMap<>();

  private Unions(Context context, List<Relation> parts, Position at) {
    this.context = context;
    this.parts = parts;
    this.at = at;
    for (Relation part : parts) {
      context.spend(part.shape().leaves().size() / 8, at);
      part.shape()
          .leaves()
          .forEach(leaf -> leaves.merge(Aliases.key(leaf.name()), leaf, Unions::widen));
    }
  }

  static Relation of(Context context, List<Relation> parts, Position at) {
    return parts.size() == 1 ? parts.get(0) : new Unions(context, parts, at).build();
  }

  static TranslationException besideJoin(Position at) {
    return new TranslationException(
        "Legacy SQL does not allow a comma union or a date range in the same SELECT as a JOIN or an IN subquery. Put it in a subquery",
        at);
  }

  private static Shape.Leaf widen(Shape.Leaf first, Shape.Leaf other) {
    first.type().suggest(other.type().isNumber() ? Type.NUMBER : other.type());
    other.type().suggest(first.type().isNumber() ? Type.NUMBER : first.type());
    return new Shape.Leaf(
        first.name(),
        first.written(),
        Coercions.commonType(first.type(), other.type()),
        first.repetition(),
        first.path());
  }

  private Relation build() {
    boolean open =
        parts.stream().anyMatch(part -> part.shape().coverage() != Shape.Coverage.COMPLETE);
    if (parts.stream().anyMatch(part -> part.shape().leaves().size() < leaves.size()) && !open) {
      context.note(
          at,
          "A field that one input of the union lacks is NULL there, as legacy SQL is believed to do.");
    }
    if (!storedAlike()) {
      List<Relation> aligned = parts.stream().map(this::align).toList();
      List<Shape.Leaf> layout = aligned.get(0).shape().leaves();
      for (Relation part : aligned) {
        for (int i = 0; i < layout.size(); i++) {
          if (!placeOf(part.shape().leaves().get(i)).equals(placeOf(layout.get(i)))) {
            throw new TranslationException(
                layout.get(i).name()
                    + " is not repeated in the same way in every input of the union. FLATTEN it",
                part.from().at());
          }
        }
      }
      return union(
          aligned,
          QueryBody.ColumnMatch.POSITION,
          new Shape(layout, open ? Shape.Coverage.PARTIAL : Shape.Coverage.COMPLETE, false));
    }
    boolean sameColumns =
        !open
            && parts.stream()
                    .map(part -> part.shape().leaves().stream().map(Unions::placeOf).toList())
                    .distinct()
                    .count()
                == 1;
    boolean partial =
        parts.stream().anyMatch(part -> part.shape().coverage() == Shape.Coverage.PARTIAL);
    Shape.Coverage coverage =
        partial ? Shape.Coverage.PARTIAL : open ? Shape.Coverage.OPEN : Shape.Coverage.COMPLETE;
    return union(
        parts,
        sameColumns ? QueryBody.ColumnMatch.POSITION : QueryBody.ColumnMatch.FULL_NAME,
        new Shape(List.copyOf(leaves.values()), coverage, false));
  }

  /**
   * Whether columns of the same name hold the same fields in the same types wherever they occur.
   */
  private boolean storedAlike() {
    Map<String, List<String>> contents = new HashMap<>();
    for (Relation part : parts) {
      Map<String, List<String>> own = new HashMap<>();
      for (Shape.Leaf leaf : part.shape().leaves()) {
        Shape.Leaf common = requireNonNull(leaves.get(Aliases.key(leaf.name())));
        boolean widens =
            leaf.repetition() == null
                && leaf.path().size() == 1
                && leaf.type().isNumber()
                && common.type().isNumber();
        if (!placeOf(leaf).equals(placeOf(common))
            || !(leaf.type() == common.type() || widens || leaf.type().isUnknown())) {
          return false;
        }
        own.computeIfAbsent(Aliases.key(leaf.column()), unused -> new ArrayList<>())
            .add(Aliases.key(leaf.name()));
      }
      own.forEach(contents::putIfAbsent);
      boolean known = part.shape().coverage() != Shape.Coverage.OPEN;
      if (part.shape().hidden() || (known && !contents.entrySet().containsAll(own.entrySet()))) {
        return false;
      }
    }
    return true;
  }

  private static String placeOf(Shape.Leaf leaf) {
    String place = String.join(".", leaf.path());
    for (Shape.Repetition repetition = leaf.repetition();
        repetition != null;
        repetition = repetition.parent()) {
      place = String.join(".", repetition.path()) + "[]" + place;
    }
    return Aliases.key(place);
  }

  /** The part with exactly the union's fields, in its order and types. */
  private Relation align(Relation part) {
    context.spend(leaves.size(), at);
    Scope scope = Scope.over(context, part, List.of());
    Binding source = scope.bindings().get(0);
    Map<String, Level> levels = new HashMap<>();
    source.levels().forEach(level -> levels.put(Aliases.key(level.name()), level));
    Projection projection = new Projection(scope, Output.EXACT, part.from().at());
    Coercions coercions = new Coercions(context, at);
    for (Shape.Leaf leaf : leaves.values()) {
      List<Column> own = source.named(leaf.name(), true);
      Value value =
          own.isEmpty()
              ? new Value(Sql.NULL, Type.NULL, levelFor(leaf.repetition(), levels, scope))
              : own.get(0).value();
      boolean converts =
          value.type() != leaf.type()
              && !value.type().isUnknown()
              && !(leaf.type() == Type.NUMBER && value.type().isNumber());
      projection.add(
          Position.NONE,
          leaf.name(),
          leaf.written(),
          value.with(converts ? convert(coercions, value, leaf.type()) : value.sql(), leaf.type()));
    }
    return projection.build();
  }

  private static Expression convert(Coercions coercions, Value value, Type type) {
    return value.type() == Type.NULL && type.isUnknown()
        ? Sql.NULL
        : coercions.cast(value, type).sql();
  }

  /** The level of a field that the part lacks: the part's own of that name, or an empty one. */
  private static Level levelFor(
      Shape.@Nullable Repetition repetition, Map<String, Level> levels, Scope scope) {
    if (repetition == null) {
      return scope.record();
    }
    Level parent = levelFor(repetition.parent(), levels, scope);
    return levels.computeIfAbsent(
        Aliases.key(repetition.name()),
        unused -> parent.child(repetition.name(), Sql.of("ARRAY<INT64>[]")));
  }

  private Relation union(List<Relation> inputs, QueryBody.ColumnMatch match, Shape shape) {
    QueryBody union =
        new QueryBody.SetOperation(
            at,
            QueryBody.SetOperator.UNION,
            false,
            match,
            inputs.stream().map(Relation::body).toList());
    return Relation.of(Sql.derived(at, Query.of(union)), shape);
  }
}

package dev.bqgate.dialect.legacy.model;

import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.FromItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A level of repetition within one SELECT: the record, or an array below it.
 *
 * <p>A level's element has the same alias wherever it is unnested. So an expression over the level
 * is translated once, and is as valid after a join that flattens the level as inside a subquery
 * that aggregates or rebuilds it.
 */
public final class Level {
  private final @Nullable Level parent;
  private final Aliases aliases;
  private final String name;
  private final List<Level> filteredChildren = new ArrayList<>();
  private final List<Expression> filters = new ArrayList<>();
  private Expression array;
  private @Nullable String alias;
  private @Nullable String offsetAlias;
  private boolean flat;
  private boolean replaced;
  private boolean unnested;

  private Level(@Nullable Level parent, Aliases aliases, String name, Expression array) {
    this.parent = parent;
    this.aliases = aliases;
    this.name = name;
    this.array = array;
    this.flat = parent == null;
  }

  public static Level record(Aliases aliases) {
    return new Level(null, aliases, "", Sql.NULL);
  }

  /** The level of an array that each element of this level has. */
  public Level child(String childName, Expression childArray) {
    return new Level(this, aliases, childName, childArray);
  }

  /** The deepest level of the values, which must all lie on one path down from the record. */
  public Level deepest(List<Value> values, Position at) {
    Level deepest = this;
    for (Value value : values) {
      deepest = deepest.deeper(value.level(), at);
    }
    return deepest;
  }

  public Level deeper(Level other, Position at) {
    if (other.encloses(this)) {
      return this;
    }
    if (encloses(other)) {
      return other;
    }
    throw new TranslationException(
        "%s and %s repeat independently, so they cannot be used together. Wrap the table in FLATTEN for one of them, or aggregate one WITHIN RECORD"
            .formatted(name, other.name),
        at);
  }

  /** Whether this level has one value for each element of the other. */
  public boolean encloses(Level other) {
    return flat || other == this || (other.parent != null && encloses(other.parent));
  }

  /** The levels that still repeat, from just below {@code top} down to this one. */
  public List<Level> pathFrom(Level top) {
    List<Level> path = new ArrayList<>();
    for (Level level = this; !level.encloses(top); level = level.parent()) {
      path.add(0, level);
    }
    return path;
  }

  /** The record is its own parent. */
  public Level parent() {
    return parent == null ? this : parent;
  }

  /** The legacy path of the repeated field. */
  public String name() {
    return name;
  }

  public Expression array() {
    return array;
  }

  public void replaceArray(Expression newArray) {
    array = newArray;
    replaced = true;
  }

  /** Whether the query hands the array on as its source has it. */
  public boolean isUntouched() {
    return !flat && !replaced && !isFiltered();
  }

  /** Whether the SELECT unnests the array anywhere, which puts the names of its fields in scope. */
  public boolean isUnnested() {
    return flat || unnested;
  }

  /** Whether there is one value for each row: true of the record, and of flattened levels. */
  public boolean isFlat() {
    return flat;
  }

  public void markFlat() {
    flat = true;
  }

  /** Keeps only the elements that meet the condition, and only ancestors that have one left. */
  public void filter(Expression condition) {
    markFiltered();
    filters.add(condition);
  }

  private void markFiltered() {
    if (parent != null && !isFiltered()) {
      parent.markFiltered();
      parent.filteredChildren.add(this);
    }
  }

  public boolean isFiltered() {
    return !filters.isEmpty() || !filteredChildren.isEmpty();
  }

  public List<Expression> filters() {
    return filters;
  }

  public List<Level> filteredChildren() {
    return filteredChildren;
  }

  public String alias() {
    if (alias == null) {
      alias = aliases.fresh("each_" + shortName());
    }
    return alias;
  }

  public Expression element() {
    return Sql.path(alias());
  }

  public Expression offset() {
    if (offsetAlias == null) {
      offsetAlias = aliases.fresh(shortName() + "_offset");
    }
    return Sql.path(offsetAlias);
  }

  /** Whether the path reads this level's element or offset. */
  public boolean owns(Expression.Path path) {
    return path.parts().get(0).equals(alias) || path.parts().get(0).equals(offsetAlias);
  }

  /** The UNNEST for this level, with an offset if one has been asked for. */
  public FromItem unnest() {
    unnested = true;
    return new FromItem.Unnest(Position.NONE, array, alias(), offsetAlias);
  }

  private String shortName() {
    return name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }
}

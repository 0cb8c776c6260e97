package dev.bqgate.dialect.legacy.query;

import dev.bqgate.dialect.legacy.model.Aliases;
import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Level;
import dev.bqgate.dialect.legacy.model.Relation;
import dev.bqgate.dialect.legacy.model.Shape;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.legacy.query.SelectList.StarRun;
import dev.bqgate.dialect.syntax.tree.FromItem;
import java.util.List;
import java.util.stream.IntStream;

/** Decides for each star of a select list whether GoogleSQL's star means the same. */
final class Stars {
  private final Context context;
  private final SelectList list;
  private final List<Value> values;
  private final Output output;

  Stars(Context context, SelectList list, List<Value> values, Output output) {
    this.context = context;
    this.list = list;
    this.values = values;
    this.output = output;
  }

  /**
   * Keeps the stars that can stay. The others stay spelled out.
   *
   * @param direct whether the projection reads the query's own sources, ungrouped
   */
  void place(Projection projection, boolean direct) {
    boolean partial = list.isPartial();
    for (StarRun star : list.stars()) {
      Shape shape = star.source().relation().shape();
      boolean possible =
          direct
              && !shape.hidden()
              && star.source().levels().stream().allMatch(Level::isUntouched)
              && standsApart(star);
      boolean same =
          possible && !projection.scope().isJoin() && hasLegacyForm(star) && !collides(star);
      boolean open = shape.coverage() == Shape.Coverage.OPEN;
      if (same || (possible && open && output.isResult())) {
        projection.keep(star);
        if (!same) {
          context.note(
              star.at(),
              "Without the schema, * keeps GoogleSQL's column names and leaves records and repeated fields nested.");
        }
      }
      partial |= shape.coverage() == Shape.Coverage.PARTIAL || (open && !projection.keeps(star));
    }
    if (partial) {
      projection.markPartial();
      if (output.isResult()) {
        context.note(
            list.entries().isEmpty() ? list.stars().get(0).at() : list.entries().get(0).at(),
            "Without the schema, * selects only the fields that the query mentions.");
      }
    }
  }

  private boolean hasLegacyForm(StarRun star) {
    Relation relation = star.source().relation();
    return relation.shape().isFlat()
        || !output.isResult()
        || (output == Output.RECORDS && relation.from() instanceof FromItem.Table);
  }

  /** Another repeated entry may have to pair up with the elements of the star's arrays. */
  private boolean standsApart(StarRun star) {
    return star.source().levels().isEmpty()
        || others(star).noneMatch(i -> values.get(i).isRepeated());
  }

  private boolean collides(StarRun star) {
    Aliases columns = new Aliases();
    star.source().relation().shape().leaves().forEach(leaf -> columns.reserve(leaf.column()));
    return list.stars().size() > 1
        || others(star)
            .anyMatch(i -> columns.isTaken(list.entries().get(i).name().replace('.', '_')));
  }

  private IntStream others(StarRun star) {
    return IntStream.range(0, values.size()).filter(i -> i < star.start() || i >= star.end());
  }
}

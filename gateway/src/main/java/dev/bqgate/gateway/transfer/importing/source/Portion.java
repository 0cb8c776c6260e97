package dev.bqgate.gateway.transfer.importing.source;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.TypeKind;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The part of a source that one run reads, on top of the user's own {@code where}.
 *
 * @param columns empty for all of them
 */
public record Portion(List<String> columns, Optional<From> from, Optional<Period> period) {

  /** The rows in which a column is at least a value, or is not comparable with it. */
  public record From(Field column, Object least) {

    /** The condition, given the SQL for the column and for the value. */
    String condition(String name, String value) {
      List<String> terms = new ArrayList<>(List.of(name + " >= " + value));
      if (!column.required()) {
        terms.add(name + " IS NULL");
      }
      if (column.type().kind() == TypeKind.FLOAT64) {
        terms.add("IS_NAN(" + name + ")");
      }
      return String.join(" OR ", terms);
    }
  }

  /** The rows appended from an instant until just before another, or all rows just before it. */
  public record Period(Optional<Instant> start, Instant end) {

    /** The last instant of the period, at which a snapshot has all of its rows and no others. */
    Instant last() {
      return end.minus(1, ChronoUnit.MICROS);
    }
  }

  public static Portion of(List<String> columns) {
    return new Portion(columns, Optional.empty(), Optional.empty());
  }
}

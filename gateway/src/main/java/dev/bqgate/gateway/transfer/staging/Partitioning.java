package dev.bqgate.gateway.transfer.staging;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a table is partitioned, and the SQL that picks out its partitions. */
public sealed interface Partitioning {
  /** The pseudo-column of a table that is partitioned by the time of arrival. */
  String ARRIVAL = "_PARTITIONTIME";

  String column();

  /** What follows PARTITION BY, for a column of the given type. */
  String expression(SqlType type);

  /**
   * The values of the partition that a decorator names.
   *
   * @throws IllegalArgumentException if it names none
   */
  Bounds bounds(SqlType type, String decorator);

  /** The first value of a partition, and of the next. */
  record Bounds(Object start, Object end) {}

  /** A condition that holds for the rows of one partition or, with no decorator, of them all. */
  default String filter(String alias, SqlType type, @Nullable String decorator) {
    String column = alias + "." + Identifiers.quoteIfNeeded(column());
    if (decorator == null) {
      Object least =
          type.kind() == TypeKind.INT64
              ? Long.MIN_VALUE
              : as(type, LocalDateTime.of(1, 1, 1, 0, 0));
      return "(%1$s IS NULL OR %1$s >= %2$s)".formatted(column, Literals.of(type, least));
    }
    Bounds bounds = bounds(type, decorator);
    return "%1$s >= %2$s AND %1$s < %3$s"
        .formatted(column, Literals.of(type, bounds.start()), Literals.of(type, bounds.end()));
  }

  private static Object as(SqlType type, LocalDateTime time) {
    return switch (type.kind()) {
      case DATE -> time.toLocalDate();
      case DATETIME -> time;
      default -> time.toInstant(ZoneOffset.UTC);
    };
  }

  /** The length of a time partition. */
  enum Unit {
    HOUR(ChronoUnit.HOURS, ""),
    DAY(ChronoUnit.DAYS, "00"),
    MONTH(ChronoUnit.MONTHS, "0100"),
    YEAR(ChronoUnit.YEARS, "010100");

    private final ChronoUnit length;
    private final String firstHour;

    Unit(ChronoUnit length, String firstHour) {
      this.length = length;
      this.firstHour = firstHour;
    }
  }

  /** By a DATE, DATETIME or TIMESTAMP column, or by {@link #ARRIVAL}. */
  record ByTime(String column, Unit unit) implements Partitioning {
    private static final DateTimeFormatter HOUR =
        DateTimeFormatter.ofPattern("uuuuMMddHH", Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    @Override
    public String expression(SqlType type) {
      String name = Identifiers.quoteIfNeeded(column);
      return type.kind() == TypeKind.DATE && unit == Unit.DAY
          ? name
          : "%s_TRUNC(%s, %s)".formatted(type.kind(), name, unit);
    }

    @Override
    public Bounds bounds(SqlType type, String decorator) {
      try {
        LocalDateTime start = LocalDateTime.parse(decorator + unit.firstHour, HOUR);
        return new Bounds(as(type, start), as(type, start.plus(1, unit.length)));
      } catch (DateTimeException e) {
        throw new IllegalArgumentException(
            "$%s is no partition of a table that is partitioned by %s. Write $%s."
                .formatted(
                    decorator, unit, "YYYYMMDDHH".substring(0, 10 - unit.firstHour.length())),
            e);
      }
    }
  }

  /** By an INT64 column, in steps of {@code interval} from {@code start} up to {@code end}. */
  record ByRange(String column, long start, long end, long interval) implements Partitioning {
    @Override
    public String expression(SqlType type) {
      return "RANGE_BUCKET(%s, GENERATE_ARRAY(%s, %s, %s))"
          .formatted(Identifiers.quoteIfNeeded(column), start, end, interval);
    }

    @Override
    public Bounds bounds(SqlType type, String decorator) {
      long first = decorator.matches("-?\\d{1,18}") ? Long.parseLong(decorator) : end;
      if (first < start || first >= end || (first - start) % interval != 0) {
        throw new IllegalArgumentException(
            "$%s is not the start of a partition. They run from %d to %d in steps of %d."
                .formatted(decorator, start, end, interval));
      }
      return new Bounds(first, Math.min(first + interval, end));
    }
  }
}

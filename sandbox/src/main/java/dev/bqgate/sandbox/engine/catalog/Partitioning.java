package dev.bqgate.sandbox.engine.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.sandbox.engine.function.Casts;
import dev.bqgate.sandbox.engine.store.Encoding;
import dev.bqgate.sandbox.engine.store.JavaFunctions;
import dev.bqgate.sandbox.fault.ApiException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a table is partitioned.
 *
 * @param column the index of the stored column that decides a row's partition
 * @param unit HOUR, DAY, MONTH or YEAR; or RANGE, with a start, an end and an interval
 */
public record Partitioning(
    int column, SqlType type, String unit, long start, long end, long interval)
    implements JavaFunctions.Code {
  /** The hidden last column of a table that is partitioned by ingestion time. */
  public static final Field INGESTION_TIME = Field.of("_PARTITIONTIME", SqlType.TIMESTAMP);

  private static final Map<String, Integer> ID_LENGTHS =
      Map.of("YEAR", 4, "MONTH", 6, "DAY", 8, "HOUR", 10);
  private static final DateTimeFormatter HOUR =
      DateTimeFormatter.ofPattern("uuuuMMddHH", Locale.ROOT);

  public static Optional<Partitioning> of(JsonNode definition, List<Field> fields) {
    JsonNode time = definition.path("timePartitioning");
    JsonNode spec = time.isObject() ? time : definition.path("rangePartitioning");
    if (!spec.isObject()) {
      return Optional.empty();
    }
    String unit = time.isObject() ? time.path("type").asText("DAY") : "RANGE";
    int column =
        spec.hasNonNull("field")
            ? Field.indexOf(fields, spec.path("field").asText())
            : fields.size();
    if (column < 0) {
      throw ApiException.invalid(
          "The field specified for partitioning cannot be found in the schema.");
    }
    SqlType type = column == fields.size() ? SqlType.TIMESTAMP : fields.get(column).type();
    JsonNode range = spec.path("range");
    boolean fits =
        switch (type.kind()) {
          case INT64 -> unit.equals("RANGE") && range.path("interval").asLong() > 0;
          case DATE -> ID_LENGTHS.containsKey(unit) && !unit.equals("HOUR");
          case DATETIME, TIMESTAMP -> ID_LENGTHS.containsKey(unit);
          default -> false;
        };
    if (!fits) {
      throw ApiException.invalid("A field of type " + type + " cannot be partitioned by " + unit);
    }
    return Optional.of(
        new Partitioning(
            column,
            type,
            unit,
            range.path("start").asLong(),
            range.path("end").asLong(),
            range.path("interval").asLong()));
  }

  /** The id of the partition that holds a value. */
  public String id(@Nullable Object value) {
    if (value instanceof Long number) {
      return number < start || number >= end
          ? "__UNPARTITIONED__"
          : Long.toString(number - (number - start) % interval);
    }
    return value == null
        ? "__NULL__"
        : HOUR.format(Casts.zoned(value, ZoneOffset.UTC))
            .substring(0, ID_LENGTHS.getOrDefault(unit, 0));
  }

  /** When the time partition of that id begins. */
  public Instant startOf(String id) {
    return LocalDateTime.parse(id + "0000010100".substring(id.length()), HOUR)
        .toInstant(ZoneOffset.UTC);
  }

  String selects(String decorator, JavaFunctions functions) {
    if (!decorator.matches(
        "__NULL__|__UNPARTITIONED__|"
            + (unit.equals("RANGE") ? "-?\\d+" : "\\d{" + ID_LENGTHS.get(unit) + "}"))) {
      throw ApiException.invalid(
          "Invalid partition decorator $" + decorator + " for a table partitioned by " + unit);
    }
    return idSql(functions) + " = " + Encoding.quote(decorator);
  }

  /** The SQL for a stored row's partition id. */
  public String idSql(JavaFunctions functions) {
    return functions.call(this, List.of("c" + column));
  }

  @Override
  public List<SqlType> parameters() {
    return List.of(type);
  }

  @Override
  public SqlType result() {
    return SqlType.STRING;
  }

  @Override
  public Object apply(@Nullable Object[] arguments) {
    return id(arguments[0]);
  }
}

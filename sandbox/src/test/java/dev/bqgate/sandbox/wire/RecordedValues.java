package dev.bqgate.sandbox.wire;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.Interval;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.ValueText;
import dev.bqgate.sandbox.http.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Compares wire cells with recorded values, which Google's Python client had decoded. */
final class RecordedValues {
  /** Sums in another order, and another mathematics library, move the last digits of a FLOAT64. */
  private static final double RELATIVE_TOLERANCE = 1e-12;

  private RecordedValues() {}

  static boolean sameRow(List<Field> fields, JsonNode recorded, JsonNode row) {
    return IntStream.range(0, fields.size())
        .allMatch(
            i ->
                same(
                    fields.get(i).type(),
                    recorded.path(fields.get(i).name()),
                    row.at("/f/" + i + "/v")));
  }

  private static boolean same(SqlType type, JsonNode recorded, JsonNode cell) {
    if (recorded.isNull() || cell.isNull()) {
      // Python decodes JSON's null as None too.
      return recorded.isNull()
          && (cell.isNull() || (type.equals(SqlType.JSON) && cell.asText().equals("null")));
    }
    String expected = recorded.asText();
    String actual = cell.asText();
    return switch (type.kind()) {
      case STRUCT -> sameRow(((SqlType.Struct) type).fields(), recorded, cell);
      case ARRAY ->
          recorded.size() == cell.size()
              && IntStream.range(0, cell.size())
                  .allMatch(
                      i ->
                          same(
                              ((SqlType.Array) type).element(),
                              recorded.get(i),
                              cell.get(i).get("v")));
      case RANGE -> {
        String[] bounds = actual.substring(1, actual.length() - 1).split(", ", 2);
        yield sameBound(type, recorded.get("start"), bounds[0])
            && sameBound(type, recorded.get("end"), bounds[1]);
      }
      case FLOAT64 ->
          sameFloat((Double) ValueText.parse(type, expected), Double.parseDouble(actual));
      case NUMERIC, BIGNUMERIC -> new BigDecimal(expected).compareTo(new BigDecimal(actual)) == 0;
      case TIMESTAMP ->
          Micros.of((Instant) ValueText.parse(type, expected)) == Long.parseLong(actual);
      case INTERVAL -> sameInterval(expected, Interval.parse(actual));
      case JSON -> sameJson(recorded, actual);
      default -> expected.equals(actual);
    };
  }

  private static boolean sameBound(SqlType range, JsonNode recorded, String bound) {
    return bound.equals("UNBOUNDED")
        ? recorded.isNull()
        : same(((SqlType.Range) range).element(), recorded, TextNode.valueOf(bound));
  }

  private static boolean sameFloat(double expected, double actual) {
    return Double.compare(expected, actual) == 0
        || (Double.isFinite(expected)
            && Math.abs(expected - actual) <= Math.abs(expected) * RELATIVE_TOLERANCE);
  }

  /** A recorded JSON string is bare, and anything else is JSON text. */
  private static boolean sameJson(JsonNode recorded, String actual) {
    try {
      JsonNode value = Json.MAPPER.readTree(actual);
      return value.equals(recorded) || value.equals(Json.MAPPER.readTree(recorded.asText()));
    } catch (JsonProcessingException e) {
      return false;
    }
  }

  /** Python's relativedelta carries whole days out of the hours. */
  private static boolean sameInterval(String recorded, Interval actual) {
    long seconds =
        ((part(recorded, "days") * 24 + part(recorded, "hours")) * 60 + part(recorded, "minutes"))
                * 60
            + part(recorded, "seconds");
    return part(recorded, "years") * 12 + part(recorded, "months") == actual.months()
        && seconds * Micros.PER_SECOND + part(recorded, "microseconds")
            == actual.days() * Micros.PER_DAY + actual.micros();
  }

  private static long part(String relativeDelta, String name) {
    Matcher part = Pattern.compile("\\b" + name + "=([+-]\\d+)").matcher(relativeDelta);
    return part.find() ? Long.parseLong(part.group(1)) : 0;
  }
}

package dev.bqgate.gateway.transfer.importing.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.syntax.SqlText;
import dev.bqgate.dialect.syntax.TokenKind;
import dev.bqgate.dialect.syntax.TokenScanner;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.dialect.type.ValueText;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.SqlState;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code parameters} of an import, read from JSON and written as literals. */
final class QueryParameters {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .build();

  private QueryParameters() {}

  static List<Parameter> parse(String text) {
    JsonNode all;
    try {
      all = JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("must be JSON (" + e.getOriginalMessage() + ")", e);
    }
    List<Parameter> parameters = new ArrayList<>();
    if (all.isObject()) {
      all.properties()
          .forEach(named -> parameters.add(parameter(named.getKey(), named.getValue())));
    } else if (all.isArray()) {
      all.forEach(value -> parameters.add(parameter(null, value)));
    } else {
      throw new IllegalArgumentException("must be a JSON object or array");
    }
    return parameters;
  }

  private static Parameter parameter(@Nullable String name, JsonNode given) {
    boolean typed =
        given.isObject() && given.size() == 2 && given.has("type") && given.has("value");
    SqlType type = typed ? declaredType(given.get("type").asText()) : typeOf(given);
    return new Parameter(name, type, value(type, typed ? given.get("value") : given));
  }

  private static SqlType declaredType(String name) {
    Matcher array = Pattern.compile("(?i)ARRAY<(\\w+)>").matcher(name.replace(" ", ""));
    if (array.matches()) {
      return new SqlType.Array(declaredType(array.group(1)));
    }
    return SqlType.Scalar.of(
        TypeKind.named(name).orElseThrow(() -> new IllegalArgumentException(name + " is no type")));
  }

  private static SqlType typeOf(JsonNode value) {
    if (value.isTextual()) {
      return SqlType.STRING;
    }
    if (value.isBoolean()) {
      return SqlType.BOOL;
    }
    if (value.isNumber()) {
      return value.isIntegralNumber() ? SqlType.INT64 : SqlType.FLOAT64;
    }
    if (value.isArray() && !value.isEmpty() && !value.get(0).isContainerNode()) {
      return new SqlType.Array(typeOf(value.get(0)));
    }
    throw new IllegalArgumentException(
        "must give the type of a null, an empty array or an object, as {\"type\": …, \"value\": …}");
  }

  private static @Nullable Object value(SqlType type, JsonNode given) {
    if (given.isNull()) {
      return null;
    }
    if (type instanceof SqlType.Array array) {
      if (!given.isArray()) {
        throw new IllegalArgumentException("must have a JSON array for " + type);
      }
      List<@Nullable Object> elements = new ArrayList<>();
      given.forEach(element -> elements.add(value(array.element(), element)));
      return elements;
    }
    return ValueText.parse(type, given.isContainerNode() ? given.toString() : given.asText());
  }

  /** Those given, and the run's time and date where the SQL asks for them. */
  static List<Parameter> withRunTime(List<Parameter> given, String sql, Instant runTime) {
    List<Parameter> all = new ArrayList<>(given);
    for (String name : SqlText.scan(sql).namedParameters()) {
      if (find(all, name).isPresent()) {
        continue;
      }
      if (name.equalsIgnoreCase("run_time")) {
        all.add(new Parameter(name, SqlType.TIMESTAMP, runTime.truncatedTo(ChronoUnit.MICROS)));
      } else if (name.equalsIgnoreCase("run_date")) {
        all.add(new Parameter(name, SqlType.DATE, LocalDate.ofInstant(runTime, ZoneOffset.UTC)));
      }
    }
    return all;
  }

  /** The SQL with literals for its parameters, since a row restriction can have none. */
  static String inline(String sql, List<Parameter> parameters) throws SQLException {
    Iterator<Parameter> positional = parameters.stream().filter(p -> p.name() == null).iterator();
    StringBuilder inlined = new StringBuilder();
    int copied = 0;
    for (TokenScanner token = new TokenScanner(sql); token.next(); ) {
      Optional<Parameter> parameter;
      if (token.kind() == TokenKind.NAMED_PARAMETER) {
        parameter = find(parameters, token.name());
      } else if (token.kind() == TokenKind.POSITIONAL_PARAMETER) {
        parameter = positional.hasNext() ? Optional.of(positional.next()) : Optional.empty();
      } else {
        continue;
      }
      if (parameter.isEmpty()) {
        throw SqlState.WRONG_PARAMETERS.error("parameters has no value for " + token.text() + ".");
      }
      // In parentheses, so that a negative number after a minus sign starts no comment.
      inlined
          .append(sql, copied, token.start())
          .append('(')
          .append(literal(parameter.get()))
          .append(')');
      copied = token.end();
    }
    return inlined.append(sql, copied, sql.length()).toString();
  }

  static String describe(List<Parameter> parameters) {
    return parameters.stream()
        .sorted(Comparator.comparing(p -> Objects.toString(p.name(), "")))
        .map(p -> (p.name() == null ? "" : "@" + p.name() + " = ") + literal(p))
        .collect(joining(", "));
  }

  private static String literal(Parameter parameter) {
    return Literals.of(requireNonNull(parameter.type()), parameter.value());
  }

  private static Optional<Parameter> find(List<Parameter> parameters, String name) {
    return parameters.stream().filter(p -> name.equalsIgnoreCase(p.name())).findFirst();
  }
}

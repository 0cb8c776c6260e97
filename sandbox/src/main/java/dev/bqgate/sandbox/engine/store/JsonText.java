package dev.bqgate.sandbox.engine.store;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.bqgate.dialect.type.SqlType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Function;

/** The JSON type's text: no spaces, keys in order, the first of two equal keys, 64-bit numbers. */
public final class JsonText {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(500)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final int MAX_PLAIN_DIGITS = 15;

  private JsonText() {}

  /** Reads a JSON value, and refuses a number that would lose digits. */
  public static JsonNode parse(String text) {
    return parse(text, true);
  }

  public static JsonNode parse(String text, boolean exact) {
    return parse(text, digits -> number(digits, exact));
  }

  /** Reads JSON that came as a STRING, whose numbers stay as they were written. */
  public static JsonNode parseVerbatim(String text) {
    return parse(text, digits -> NODES.rawValueNode(new RawValue(digits)));
  }

  private static JsonNode parse(String text, Function<String, JsonNode> numbers) {
    try (JsonParser parser = JSON.createParser(text)) {
      if (parser.nextToken() != null) {
        JsonNode value = read(parser, numbers);
        if (parser.nextToken() == null) {
          return value;
        }
      }
      throw new IllegalArgumentException("Invalid JSON: expected exactly one value");
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("Invalid JSON: " + e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode read(JsonParser parser, Function<String, JsonNode> numbers)
      throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = NODES.objectNode();
        while (parser.nextValue() != JsonToken.END_OBJECT) {
          object.putIfAbsent(parser.currentName(), read(parser, numbers));
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(read(parser, numbers));
        }
        yield array;
      }
      case VALUE_STRING -> NODES.textNode(parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> numbers.apply(parser.getText());
      default -> NODES.nullNode();
    };
  }

  private static JsonNode number(String text, boolean exact) {
    if (text.matches("-?\\d{1,20}")) {
      BigInteger integer = new BigInteger(text);
      if (integer.bitLength() <= (integer.signum() < 0 ? 63 : 64)) {
        return NODES.numberNode(integer);
      }
    }
    double real = Double.parseDouble(text);
    if (!Double.isFinite(real) || (exact && shortest(real).compareTo(new BigDecimal(text)) != 0)) {
      throw new IllegalArgumentException(
          "Input number: " + text + " cannot round-trip through string representation");
    }
    return NODES.numberNode(real);
  }

  public static String write(JsonNode value) {
    if (value.isObject()) {
      return value.properties().stream()
          .sorted((a, b) -> Values.compare(SqlType.STRING, a.getKey(), b.getKey()))
          .map(member -> quote(member.getKey()) + ":" + write(member.getValue()))
          .collect(joining(",", "{", "}"));
    }
    if (value.isArray()) {
      return value.valueStream().map(JsonText::write).collect(joining(",", "[", "]"));
    }
    return value.isDouble()
        ? real(value.doubleValue())
        : value.isTextual() ? quote(value.textValue()) : value.toString();
  }

  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int named = "\"\\\b\f\n\r\t".indexOf(c);
      if (named >= 0) {
        quoted.append('\\').append("\"\\bfnrt".charAt(named));
      } else if (c < ' ') {
        // Jackson would write these digits in upper case.
        quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }

  private static String real(double value) {
    BigDecimal digits = shortest(value).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent < -4 || exponent >= MAX_PLAIN_DIGITS) {
      return scientific(digits);
    }
    return value == 0
        ? Double.toString(value)
        : digits.setScale(Math.max(1, digits.scale())).toPlainString();
  }

  /** The form of C's {@code %e}, with all of the number's digits. */
  public static String scientific(BigDecimal digits) {
    return String.format(Locale.ROOT, "%." + (digits.precision() - 1) + "e", digits);
  }

  private static BigDecimal shortest(double value) {
    return new BigDecimal(NumberOutput.toString(value, true));
  }
}

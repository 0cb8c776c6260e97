package dev.bqgate.driver.option;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.net.URI;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads options' values. A failure says what was expected and never repeats the value. */
final class OptionValues {
  private OptionValues() {}

  static boolean flag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "1", "true" -> true;
      case "0", "false" -> false;
      default -> throw new IllegalArgumentException("expected true, false, 1 or 0");
    };
  }

  static long number(String text, long min, long max) {
    Long value = Longs.tryParse(text);
    if (value == null || value < min || value > max) {
      throw new IllegalArgumentException("expected a whole number from " + min + " to " + max);
    }
    return value;
  }

  static List<String> list(String text) {
    return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text);
  }

  static Map<String, String> map(String text) {
    Map<String, String> entries = new LinkedHashMap<>();
    for (String entry : list(text)) {
      int equals = entry.indexOf('=');
      if (equals < 1) {
        throw new IllegalArgumentException("expected key=value pairs separated by commas");
      }
      entries.put(entry.substring(0, equals).strip(), entry.substring(equals + 1).strip());
    }
    return Collections.unmodifiableMap(entries);
  }

  static String mapText(Map<?, ?> entries) {
    return entries.entrySet().stream()
        .map(entry -> entry.getKey() + "=" + entry.getValue())
        .collect(joining(","));
  }

  static <E extends Enum<E>> E choice(Class<E> type, String text) {
    for (E constant : type.getEnumConstants()) {
      if (constant.name().equalsIgnoreCase(text)) {
        return constant;
      }
    }
    throw new IllegalArgumentException(
        "expected one of " + Arrays.toString(type.getEnumConstants()));
  }

  static QueryDialect dialect(String text) {
    return text.equalsIgnoreCase("LEGACY_SQL")
        ? QueryDialect.BIG_QUERY
        : choice(QueryDialect.class, text);
  }

  static AuthType authType(String text) {
    AuthType[] types = AuthType.values();
    return types[(int) number(text, 0, types.length - 1)];
  }

  static Map<Service, URI> endpoints(String text) {
    Map<Service, URI> endpoints = new EnumMap<>(Service.class);
    map(text)
        .forEach(
            (service, address) ->
                endpoints.put(choice(Service.class, service), ConnectionUrl.address(address)));
    return Collections.unmodifiableMap(endpoints);
  }

  /** A path is shown in URLs and errors, so a key must not pass for one. */
  static String keyPath(String text) {
    if (text.startsWith("{") || text.contains("PRIVATE KEY")) {
      throw new IllegalArgumentException("expected a path; a key's text goes in OAuthPvtKey");
    }
    return text;
  }

  static boolean refusePicoseconds(String text) {
    if (flag(text)) {
      throw new IllegalArgumentException(
          "timestamps have microsecond precision; CAST a TIMESTAMP(12) to STRING to read it all");
    }
    return false;
  }
}

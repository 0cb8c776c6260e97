package dev.bqgate.gateway.procedure;

import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.ValueText;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** The parsers behind {@link Argument}'s common kinds. */
final class ArgumentText {
  private ArgumentText() {}

  static boolean flag(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("must be true or false");
    }
    return Boolean.parseBoolean(text);
  }

  static long integer(String text, long least, long most) {
    String expected =
        most == Long.MAX_VALUE
            ? "must be a whole number of at least " + least
            : "must be a whole number from " + least + " to " + most;
    try {
      long number = Long.parseLong(text.strip());
      if (number >= least && number <= most) {
        return number;
      }
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(expected, e);
    }
    throw new IllegalArgumentException(expected);
  }

  static List<String> names(String text) {
    List<String> names =
        Arrays.stream(text.split(",", -1)).map(name -> Identifiers.unquote(name.strip())).toList();
    Set<String> distinct = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    distinct.addAll(names);
    if (distinct.contains("") || distinct.size() < names.size()) {
      throw new IllegalArgumentException("must be distinct names with commas between them");
    }
    return names;
  }

  static <E extends Enum<E>> E choice(String text, Class<E> choices) {
    for (E choice : choices.getEnumConstants()) {
      if (choice.name().equalsIgnoreCase(text.strip())) {
        return choice;
      }
    }
    throw new IllegalArgumentException("must be one of " + list(choices, "'"));
  }

  static <E extends Enum<E>> String list(Class<E> choices, String quote) {
    return Arrays.stream(choices.getEnumConstants())
        .map(choice -> quote + choice.name().toLowerCase(Locale.ROOT) + quote)
        .collect(joining(", "));
  }

  static ZoneId zone(String text) {
    try {
      return ZoneId.of(text.strip());
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("must be a time zone such as UTC or Asia/Tokyo", e);
    }
  }

  static Instant timestamp(String text) {
    try {
      return (Instant) ValueText.parse(SqlType.TIMESTAMP, text.strip());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("must be a timestamp such as '2026-07-01 09:00:00'", e);
    }
  }
}

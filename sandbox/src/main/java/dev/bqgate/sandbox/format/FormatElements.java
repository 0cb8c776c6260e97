package dev.bqgate.sandbox.format;

import dev.bqgate.sandbox.fault.ApiException;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the SQL-style date and time formats of a load job, such as {@code DD/MM/YYYY HH24:MI}. */
final class FormatElements {
  private static final Pattern ELEMENT =
      Pattern.compile(
          "YYYY|MONTH|MON|MM|DD|HH24|HH12|HH|MI|SS|FF[1-6]|[AP]M|TZH:TZM|TZH|\"[^\"]*\"|[A-Z]+|.",
          Pattern.CASE_INSENSITIVE);

  private FormatElements() {}

  static DateTimeFormatter toFormatter(String format) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    for (Matcher elements = ELEMENT.matcher(format); elements.find(); ) {
      String element = elements.group().toUpperCase(Locale.ROOT);
      switch (element) {
        case "YYYY" -> builder.appendPattern("uuuu");
        case "MONTH" -> builder.appendPattern("MMMM");
        case "MON" -> builder.appendPattern("MMM");
        case "MM" -> builder.appendValue(ChronoField.MONTH_OF_YEAR, 1, 2, SignStyle.NEVER);
        case "DD" -> builder.appendValue(ChronoField.DAY_OF_MONTH, 1, 2, SignStyle.NEVER);
        case "HH24" -> builder.appendValue(ChronoField.HOUR_OF_DAY, 1, 2, SignStyle.NEVER);
        case "HH12", "HH" ->
            builder.appendValue(ChronoField.CLOCK_HOUR_OF_AMPM, 1, 2, SignStyle.NEVER);
        case "MI" -> builder.appendPattern("mm");
        case "SS" -> builder.appendPattern("ss");
        case "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" ->
            builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, element.charAt(2) - '0', false);
        case "AM", "PM" -> builder.appendPattern("a");
        case "TZH:TZM" -> builder.appendPattern("xxx");
        case "TZH" -> builder.appendPattern("x");
        default -> {
          if (Character.isLetter(element.charAt(0))) {
            throw ApiException.notImplemented("the format element " + element);
          }
          builder.appendLiteral(elements.group().replace("\"", ""));
        }
      }
    }
    return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
  }
}

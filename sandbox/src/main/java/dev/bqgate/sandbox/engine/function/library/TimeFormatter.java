package dev.bqgate.sandbox.engine.function.library;

import static dev.bqgate.sandbox.fault.ApiException.notImplemented;

import com.google.common.base.Strings;
import dev.bqgate.dialect.type.TypeKind;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes a time by the format elements of FORMAT_DATE and its kin. */
final class TimeFormatter {
  static final Pattern ELEMENT = Pattern.compile("%(E[0-9]+S|E\\*S|E4Y|Ez|[EO]?.)", Pattern.DOTALL);

  /** Elements that stand for several others. */
  private static final Map<String, String> COMPOUND =
      Map.of(
          "c",
          "%a %b %e %H:%M:%S %Y",
          "D",
          "%m/%d/%y",
          "x",
          "%m/%d/%y",
          "F",
          "%Y-%m-%d",
          "R",
          "%H:%M",
          "T",
          "%H:%M:%S",
          "X",
          "%H:%M:%S",
          "r",
          "%I:%M:%S %p");

  private static final Pattern OF_CLOCK = Pattern.compile("[HIklMPpRrSTX]|E.+S");
  private static final Pattern OF_ZONE = Pattern.compile("[Zz]|Ez");

  private TimeFormatter() {}

  static String format(String format, ZonedDateTime time, TypeKind kind) {
    return ELEMENT
        .matcher(expand(format))
        .replaceAll(
            element -> {
              String name = element.group(1);
              boolean clock = OF_CLOCK.matcher(name).matches();
              boolean foreign =
                  OF_ZONE.matcher(name).matches()
                      ? kind != TypeKind.TIMESTAMP
                      : clock
                          ? kind == TypeKind.DATE
                          : kind == TypeKind.TIME && !"%nt".contains(name);
              if (foreign) {
                throw notImplemented("the format element %" + name + " for " + kind);
              }
              return Matcher.quoteReplacement(element(name, time));
            });
  }

  static String expand(String format) {
    return ELEMENT
        .matcher(format)
        .replaceAll(
            element ->
                Matcher.quoteReplacement(COMPOUND.getOrDefault(element.group(1), element.group())));
  }

  private static String element(String name, ZonedDateTime time) {
    LocalDateTime local = time.toLocalDateTime();
    return switch (name) {
      case "A" -> pattern("EEEE", time);
      case "a" -> pattern("EEE", time);
      case "B" -> pattern("MMMM", time);
      case "b", "h" -> pattern("MMM", time);
      case "C" -> Integer.toString(time.getYear() / 100);
      case "d" -> padded(time.getDayOfMonth(), 2, '0');
      case "e" -> padded(time.getDayOfMonth(), 2, ' ');
      case "G" -> Long.toString(DateParts.extract(local, "ISOYEAR"));
      case "g" -> padded(DateParts.extract(local, "ISOYEAR") % 100, 2, '0');
      case "H" -> padded(time.getHour(), 2, '0');
      case "I" -> padded((time.getHour() + 11) % 12 + 1, 2, '0');
      case "j" -> padded(time.getDayOfYear(), 3, '0');
      case "k" -> padded(time.getHour(), 2, ' ');
      case "l" -> padded((time.getHour() + 11) % 12 + 1, 2, ' ');
      case "M" -> padded(time.getMinute(), 2, '0');
      case "m" -> padded(time.getMonthValue(), 2, '0');
      case "n" -> "\n";
      case "P" -> time.getHour() < 12 ? "am" : "pm";
      case "p" -> time.getHour() < 12 ? "AM" : "PM";
      case "Q" -> Long.toString(DateParts.extract(local, "QUARTER"));
      case "S", "E0S" -> padded(time.getSecond(), 2, '0');
      case "s" -> Long.toString(time.toEpochSecond());
      case "t" -> "\t";
      case "U" -> padded(DateParts.extract(local, "WEEK"), 2, '0');
      case "u" -> Integer.toString(time.getDayOfWeek().getValue());
      case "V" -> padded(DateParts.extract(local, "ISOWEEK"), 2, '0');
      case "W" -> padded(DateParts.extract(local, "WEEK(MONDAY)"), 2, '0');
      case "w" -> Integer.toString(time.getDayOfWeek().getValue() % 7);
      case "Y" -> Integer.toString(time.getYear());
      case "E4Y" -> padded(time.getYear(), 4, '0');
      case "y" -> padded(time.getYear() % 100, 2, '0');
      case "Z" -> zoneName(time);
      case "z" -> pattern("xx", time);
      case "Ez" -> pattern("xxx", time);
      case "E*S" -> pattern("ss.SSSSSS", time).replaceFirst("\\.0*$|(?<=\\.\\d{1,5})0+$", "");
      case "%" -> "%";
      default -> {
        if (!name.matches("E[1-9]S")) {
          throw notImplemented("the format element %" + name);
        }
        yield pattern("ss." + "S".repeat(name.charAt(1) - '0'), time);
      }
    };
  }

  private static String zoneName(ZonedDateTime time) {
    if (time.getOffset().equals(ZoneOffset.UTC)) {
      return "UTC";
    }
    throw notImplemented("the format element %Z outside UTC");
  }

  private static String pattern(String pattern, ZonedDateTime time) {
    return DateTimeFormatter.ofPattern(pattern, Locale.US).format(time);
  }

  private static String padded(long number, int width, char padding) {
    return Strings.padStart(Long.toString(number), width, padding);
  }
}

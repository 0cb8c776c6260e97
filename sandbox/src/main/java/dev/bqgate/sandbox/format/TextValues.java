package dev.bqgate.sandbox.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.dialect.type.ValueText;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.http.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Scalars as text in loads, streamed rows and extracts, which allow more forms than SQL does. */
public final class TextValues {
  /** With UTC as the zone and no custom formats. */
  public static final TextValues STANDARD = new TextValues(Json.object());

  private static final Pattern EPOCH =
      Pattern.compile("-?\\d{1,20}(\\.\\d{1,20})?([eE][+-]?\\d{1,2})?");
  private static final Pattern SLASHED_DATE = Pattern.compile("^(\\d{4})/(\\d\\d)/(\\d\\d)");
  private static final Pattern ZONELESS = Pattern.compile("\\d{4}-\\d\\d-\\d\\d([ T][\\d:.]+)?");

  private final ZoneId zone;
  private final Map<TypeKind, DateTimeFormatter> formats = new EnumMap<>(TypeKind.class);

  /** Follows a load job's {@code timeZone}, {@code dateFormat} and so on. */
  public TextValues(JsonNode load) {
    try {
      zone =
          load.hasNonNull("timeZone") ? ZoneId.of(load.get("timeZone").asText()) : ZoneOffset.UTC;
    } catch (DateTimeException e) {
      throw ApiException.invalid("Invalid time zone: " + load.get("timeZone").asText());
    }
    for (TypeKind kind :
        new TypeKind[] {TypeKind.DATE, TypeKind.TIME, TypeKind.DATETIME, TypeKind.TIMESTAMP}) {
      String format = Json.text(load, kind.name().toLowerCase(Locale.ROOT) + "Format");
      if (format != null) {
        formats.put(kind, FormatElements.toFormatter(format).withZone(zone));
      }
    }
  }

  /** The text of a value in a CSV, JSON or Avro extract. */
  public static String format(SqlType type, Object value) {
    String text = ValueText.format(type, value);
    return switch (type.kind()) {
      case TIMESTAMP -> text + " UTC";
      case DATETIME -> text.replace(' ', 'T');
      default -> text;
    };
  }

  /** Throws {@link IllegalArgumentException} if the text is no value of the type. */
  public Object parse(SqlType type, String text) {
    try {
      return type.kind().valueClass() == String.class ? text : read(type, text.strip());
    } catch (DateTimeException | ArithmeticException e) {
      throw new IllegalArgumentException("'" + text + "' is not a valid " + type, e);
    }
  }

  private Object read(SqlType type, String text) {
    DateTimeFormatter format = formats.get(type.kind());
    if (format != null) {
      return switch (type.kind()) {
        case DATE -> LocalDate.parse(text, format);
        case TIME -> LocalTime.parse(text, format);
        case DATETIME -> LocalDateTime.parse(text, format);
        default -> ZonedDateTime.parse(text, format).toInstant();
      };
    }
    return switch (type.kind()) {
      case BOOL ->
          switch (text.toLowerCase(Locale.ROOT)) {
            case "1", "t", "y", "yes" -> true;
            case "0", "f", "n", "no" -> false;
            default -> ValueText.parse(type, text);
          };
      case TIMESTAMP -> readTimestamp(SLASHED_DATE.matcher(text).replaceFirst("$1-$2-$3"));
      default -> ValueText.parse(type, text);
    };
  }

  private Object readTimestamp(String text) {
    if (EPOCH.matcher(text).matches()) {
      return Micros.toInstant(
          new BigDecimal(text)
              .movePointRight(6)
              .setScale(0, RoundingMode.HALF_UP)
              .longValueExact());
    }
    if (ZONELESS.matcher(text).matches()) {
      return ((LocalDateTime) ValueText.parse(SqlType.DATETIME, text)).atZone(zone).toInstant();
    }
    return ValueText.parse(SqlType.TIMESTAMP, text);
  }
}

package dev.bqgate.driver.bigquery.read;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.dialect.type.ValueText;
import dev.bqgate.driver.batch.ColumnBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.CharBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;

/**
 * Appends a scalar from its text in a page. The common forms are read from the parser's buffer
 * without making objects; {@link ValueText} reads the rest.
 */
final class CellText {
  private static final int DIGITS_IN_A_LONG = 18;
  private static final int DATE_LENGTH = "2024-01-15".length();
  private static final int TIME_LENGTH = "12:00:00".length();
  private static final int FRACTION_DIGITS = 6;

  private CellText() {}

  static void append(ColumnBuilder column, char[] text, int start, int length) {
    int end = start + length;
    TypeKind kind = column.type().kind();
    switch (kind) {
      case STRING, JSON, GEOGRAPHY -> column.appendString(text, start, length);
      case INT64 -> column.appendLong(integer(text, start, end));
      case FLOAT64 -> column.appendDouble(NumberInput.parseDouble(text, start, length, true));
      case NUMERIC, BIGNUMERIC -> decimal(column, text, start, end);
      case DATE -> column.appendDays(epochDay(text, start, end));
      case TIME -> column.appendLong(microOfDay(text, start, end));
      case DATETIME ->
          column.appendLong(
              epochDay(text, start, Math.min(end, start + DATE_LENGTH)) * Micros.PER_DAY
                  + microOfDay(text, start + DATE_LENGTH + 1, end));
      case TIMESTAMP -> column.appendLong(timestamp(text, start, end));
      case RANGE -> range(column, new String(text, start, length));
      default -> column.append(ValueText.parse(column.type(), new String(text, start, length)));
    }
  }

  private static long integer(char[] text, int start, int end) {
    boolean negative = end > start && text[start] == '-';
    int first = negative ? start + 1 : start;
    if (end - first > DIGITS_IN_A_LONG) {
      return Long.parseLong(CharBuffer.wrap(text), start, end, 10);
    }
    long value = digits(text, first, end);
    return negative ? -value : value;
  }

  private static void decimal(ColumnBuilder column, char[] text, int start, int end) {
    boolean negative = end > start && text[start] == '-';
    boolean plain = end > start && end - start <= DIGITS_IN_A_LONG;
    long unscaled = 0;
    int point = -1;
    for (int i = negative ? start + 1 : start; plain && i < end; i++) {
      if (text[i] == '.' && point < 0) {
        point = i;
      } else {
        plain = text[i] >= '0' && text[i] <= '9';
        unscaled = unscaled * 10 + (text[i] - '0');
      }
    }
    if (plain) {
      column.appendDecimal(negative ? -unscaled : unscaled, point < 0 ? 0 : end - point - 1);
    } else {
      column.appendDecimal(new BigDecimal(text, start, end - start));
    }
  }

  /** Microseconds, as every request asks, or else the API's default of floating seconds. */
  private static long timestamp(char[] text, int start, int end) {
    for (int i = start; i < end; i++) {
      if (text[i] == '.' || text[i] == 'E') {
        BigDecimal seconds = new BigDecimal(text, start, end - start);
        return seconds
            .movePointRight(FRACTION_DIGITS)
            .setScale(0, RoundingMode.HALF_UP)
            .longValueExact();
      }
    }
    return integer(text, start, end);
  }

  private static int epochDay(char[] text, int start, int end) {
    require(end - start == DATE_LENGTH, "date");
    try {
      return (int)
          LocalDate.of(
                  (int) digits(text, start, start + 4),
                  (int) digits(text, start + 5, start + 7),
                  (int) digits(text, start + 8, end))
              .toEpochDay();
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private static long microOfDay(char[] text, int start, int end) {
    int fraction = start + TIME_LENGTH + 1;
    require(end >= fraction - 1 && end <= fraction + FRACTION_DIGITS, "time");
    long time =
        digits(text, start, start + 2) * 3600
            + digits(text, start + 3, start + 5) * 60
            + digits(text, start + 6, start + 8);
    for (int i = fraction; i < fraction + FRACTION_DIGITS; i++) {
      time = time * 10 + (i < end ? digits(text, i, i + 1) : 0);
    }
    return time;
  }

  /** Its bounds are written like cells of their own type. */
  private static void range(ColumnBuilder column, String text) {
    int comma = text.indexOf(',');
    require(text.startsWith("[") && comma > 0 && text.endsWith(")"), "range");
    bound(column.child(0), text.substring(1, comma).strip());
    bound(column.child(1), text.substring(comma + 1, text.length() - 1).strip());
    column.endNested();
  }

  private static void bound(ColumnBuilder column, String text) {
    if (text.equalsIgnoreCase("UNBOUNDED") || text.equalsIgnoreCase("NULL")) {
      column.appendNull();
    } else {
      append(column, text.toCharArray(), 0, text.length());
    }
  }

  private static long digits(char[] text, int start, int end) {
    require(end > start, "number");
    long value = 0;
    for (int i = start; i < end; i++) {
      require(text[i] >= '0' && text[i] <= '9', "number");
      value = value * 10 + (text[i] - '0');
    }
    return value;
  }

  private static void require(boolean wellFormed, String what) {
    if (!wellFormed) {
      throw new IllegalArgumentException("a malformed " + what);
    }
  }
}

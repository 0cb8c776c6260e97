package dev.bqgate.sandbox.engine.function.library;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.bqgate.sandbox.engine.function.Arguments;
import dev.bqgate.sandbox.engine.function.Library;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Functions on STRING and BYTES. BYTES is held as one character a byte, so most of them serve both
 * types with one body.
 */
final class TextFunctions {
  private static final int MAX_OUTPUT = 10 << 20;

  private TextFunctions() {}

  static void declare(Library library) {
    library.sql("LENGTH(TEXT) -> INT64", "length($0)");
    library.sql("CHAR_LENGTH,CHARACTER_LENGTH(STRING) -> INT64", "length($0)");
    library.sql("BYTE_LENGTH,OCTET_LENGTH(STRING) -> INT64", "strlen($0)");
    library.sql("BYTE_LENGTH,OCTET_LENGTH(BYTES) -> INT64", "length($0)");
    library.sql("STARTS_WITH(TEXT, TEXT) -> BOOL", "starts_with($0, $1)");
    library.sql("ENDS_WITH(TEXT, TEXT) -> BOOL", "ends_with($0, $1)");
    library.sql("STRPOS(TEXT, TEXT) -> INT64", "strpos($0, $1)");
    library.sql("REPLACE(TEXT, TEXT, TEXT) -> TEXT", "replace($0, $1, $2)");
    library.sql("LIKE(TEXT, TEXT) -> BOOL", "($0 LIKE $1 ESCAPE '\\')");
    library.java("SESSION_USER() -> STRING", a -> "user@sandbox.example");
    library.sql("GENERATE_UUID() -> STRING", "CAST(uuid() AS VARCHAR)");
    library.add(
        "CONCAT,||(TEXT, TEXT...) -> TEXT",
        site -> site.result("CAST(" + site.joined(" || ") + " AS VARCHAR)"));
    library.java("LOWER(STRING) -> STRING", a -> a.text(0).toLowerCase(Locale.ROOT));
    library.java("UPPER(STRING) -> STRING", a -> a.text(0).toUpperCase(Locale.ROOT));
    library.java("LOWER(BYTES) -> BYTES", a -> Ascii.toLowerCase(a.text(0)));
    library.java("UPPER(BYTES) -> BYTES", a -> Ascii.toUpperCase(a.text(0)));
    library.java("INITCAP(STRING, STRING?) -> STRING", TextFunctions::initialCapitals);
    library.java("REVERSE(TEXT) -> TEXT", a -> new StringBuilder(a.text(0)).reverse().toString());
    library.java("REPEAT(TEXT, INT64) -> TEXT", a -> repeat(a.text(0), count(a, 1)));
    library.java("SUBSTR,SUBSTRING(TEXT, INT64, INT64?) -> TEXT", TextFunctions::substring);
    library.java("LEFT(TEXT, INT64) -> TEXT", a -> slice(a.text(0), 0, count(a, 1)));
    library.java(
        "RIGHT(TEXT, INT64) -> TEXT",
        a -> slice(a.text(0), Math.max(0, length(a.text(0)) - count(a, 1)), Long.MAX_VALUE));
    library.java(
        "LPAD(TEXT, INT64, TEXT?) -> TEXT", a -> padding(a) + slice(a.text(0), 0, count(a, 1)));
    library.java(
        "RPAD(TEXT, INT64, TEXT?) -> TEXT", a -> slice(a.text(0), 0, count(a, 1)) + padding(a));
    for (String types : List.of("(STRING, STRING?) -> STRING", "(BYTES, BYTES) -> BYTES")) {
      library.java("TRIM" + types, a -> trim(a, true, true));
      library.java("LTRIM" + types, a -> trim(a, true, false));
      library.java("RTRIM" + types, a -> trim(a, false, true));
    }
    library.java("SPLIT(STRING, STRING?) -> ARRAY<STRING>", TextFunctions::split);
    library.java(
        "SPLIT(BYTES, BYTES) -> ARRAY<BYTES>",
        a -> Lists.transform(split(a), part -> part.getBytes(ISO_8859_1)));
    library.java("INSTR(TEXT, TEXT, INT64?, INT64?) -> INT64", TextFunctions::find);
    library.java("TRANSLATE(TEXT, TEXT, TEXT) -> TEXT", TextFunctions::translate);
    library.java(
        "NORMALIZE(STRING, PART?) -> STRING", a -> Normalizer.normalize(a.text(0), form(a)));
    library.java("NORMALIZE_AND_CASEFOLD(STRING, PART?) -> STRING", a -> fold(a.text(0), form(a)));
    library.java(
        "CONTAINS_SUBSTR(STRING, STRING) -> BOOL",
        a -> fold(a.text(0), Normalizer.Form.NFKC).contains(fold(a.text(1), Normalizer.Form.NFKC)));
    library.refuse("CONTAINS_SUBSTR(ANY, STRING) -> BOOL");
    library.javaOnNulls("FORMAT(STRING, ANY...) -> STRING", Printf::format);
  }

  static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** At most {@code count} code points, from the one at index {@code from}. */
  static String slice(String text, long from, long count) {
    int length = length(text);
    if (from >= length) {
      return "";
    }
    int start = text.offsetByCodePoints(0, (int) from);
    return text.substring(
        start, text.offsetByCodePoints(start, (int) Math.min(count, length - from)));
  }

  private static long count(Arguments a, int index) {
    if (a.integer(index) < 0) {
      throw invalidQuery("A length or count cannot be negative: " + a.integer(index));
    }
    return a.integer(index);
  }

  private static String substring(Arguments a) {
    long position = a.integer(1);
    long from = position < 0 ? length(a.text(0)) + position : position - 1;
    return slice(a.text(0), Math.max(0, from), a.has(2) ? count(a, 2) : Long.MAX_VALUE);
  }

  private static String repeat(String text, long times) {
    if (!text.isEmpty() && times > MAX_OUTPUT / text.length()) {
      throw invalidQuery("Output of the function exceeds max allowed output size of 10MB");
    }
    return text.isEmpty() ? text : text.repeat((int) times);
  }

  private static String padding(Arguments a) {
    String pattern = a.has(2) ? a.text(2) : " ";
    if (pattern.isEmpty()) {
      throw invalidQuery("Third argument (pad pattern) for LPAD/RPAD cannot be empty");
    }
    long missing = Math.max(0, count(a, 1) - length(a.text(0)));
    return slice(repeat(pattern, missing / length(pattern) + 1), 0, missing);
  }

  private static String trim(Arguments a, boolean left, boolean right) {
    String text = a.text(0);
    IntPredicate unwanted =
        a.has(1)
            ? c -> a.text(1).indexOf(c) >= 0
            : c -> Character.isSpaceChar(c) || (c >= '\t' && c <= '\r') || c == 0x85;
    int start = 0;
    int end = text.length();
    while (left && start < end && unwanted.test(text.codePointAt(start))) {
      start = text.offsetByCodePoints(start, 1);
    }
    while (right && start < end && unwanted.test(text.codePointBefore(end))) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(start, end);
  }

  private static List<String> split(Arguments a) {
    String delimiter = a.has(1) ? a.text(1) : ",";
    if (!delimiter.isEmpty()) {
      return Splitter.on(delimiter).splitToList(a.text(0));
    }
    return a.text(0).isEmpty()
        ? List.of("")
        : a.text(0).codePoints().mapToObj(Character::toString).toList();
  }

  private static long find(Arguments a) {
    String text = a.text(0);
    long position = a.has(2) ? a.integer(2) : 1;
    long occurrence = a.has(3) ? a.integer(3) : 1;
    if (position == 0 || occurrence < 1) {
      throw invalidQuery("INSTR needs a position other than 0 and a positive occurrence");
    }
    int length = length(text);
    long first = position > 0 ? position - 1 : length + position + (a.text(1).isEmpty() ? 1 : 0);
    if (first < 0 || first > length) {
      return 0;
    }
    int step = Long.signum(position);
    for (int at = text.offsetByCodePoints(0, (int) first);
        at >= 0 && at <= text.length();
        at += step) {
      if (text.startsWith(a.text(1), at) && --occurrence == 0) {
        return text.codePointCount(0, at) + 1L;
      }
    }
    return 0;
  }

  private static String translate(Arguments a) {
    List<Integer> sources = a.text(1).codePoints().boxed().toList();
    int[] targets = a.text(2).codePoints().toArray();
    if (Set.copyOf(sources).size() < sources.size()) {
      throw invalidQuery("Duplicate character in TRANSLATE source characters");
    }
    StringBuilder result = new StringBuilder();
    for (int c : a.text(0).codePoints().toArray()) {
      int index = sources.indexOf(c);
      if (index < targets.length) {
        result.appendCodePoint(index < 0 ? c : targets[index]);
      }
    }
    return result.toString();
  }

  private static String initialCapitals(Arguments a) {
    String delimiters = a.has(1) ? a.text(1) : " \t\n\r\f[](){}/|\\<>!?@\"^#$&~_,.:;*%+-";
    StringBuilder result = new StringBuilder();
    boolean first = true;
    for (int c : a.text(0).codePoints().toArray()) {
      boolean delimiter = delimiters.indexOf(c) >= 0;
      result.appendCodePoint(
          delimiter ? c : first ? Character.toUpperCase(c) : Character.toLowerCase(c));
      first = delimiter;
    }
    return result.toString();
  }

  private static Normalizer.Form form(Arguments a) {
    return a.has(1) ? Normalizer.Form.valueOf(a.text(1)) : Normalizer.Form.NFC;
  }

  private static String fold(String text, Normalizer.Form form) {
    String upper = Normalizer.normalize(text, form).toUpperCase(Locale.ROOT);
    // Folding has no final sigma, which lower-casing would bring in.
    return Normalizer.normalize(upper.toLowerCase(Locale.ROOT).replace('ς', 'σ'), form);
  }
}

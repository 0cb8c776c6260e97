package dev.bqgate.sandbox.engine.function.library;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;
import static dev.bqgate.sandbox.fault.ApiException.notImplemented;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.cache.CacheBuilder;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.bqgate.sandbox.engine.function.Arguments;
import dev.bqgate.sandbox.engine.function.Library;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Regular expressions, on RE2 as in BigQuery. */
final class RegexFunctions {
  private static final Map<String, Pattern> COMPILED =
      CacheBuilder.newBuilder().maximumSize(256).<String, Pattern>build().asMap();

  private RegexFunctions() {}

  static void declare(Library library) {
    library.java("REGEXP_CONTAINS(TEXT, TEXT) -> BOOL", a -> pattern(a).matcher(a.text(0)).find());
    library.java(
        "REGEXP_EXTRACT,REGEXP_SUBSTR(TEXT, TEXT, INT64?, INT64?) -> TEXT",
        RegexFunctions::extract);
    library.java("REGEXP_EXTRACT_ALL(STRING, STRING) -> ARRAY<STRING>", RegexFunctions::extractAll);
    library.refuse("REGEXP_EXTRACT_ALL(BYTES, BYTES) -> ARRAY<BYTES>");
    library.java(
        "REGEXP_INSTR(TEXT, TEXT, INT64?, INT64?, INT64?) -> INT64", RegexFunctions::position);
    library.java("REGEXP_REPLACE(TEXT, TEXT, TEXT) -> TEXT", RegexFunctions::replace);
  }

  private static Pattern pattern(Arguments a) {
    try {
      return COMPILED.computeIfAbsent(a.text(1), Pattern::compile);
    } catch (PatternSyntaxException e) {
      throw invalidQuery("Cannot parse regular expression: " + e.getDescription());
    }
  }

  private static Matcher extractor(Arguments a, String text) {
    Pattern pattern = pattern(a);
    if (pattern.groupCount() > 1) {
      throw invalidQuery(
          "Regular expressions passed into extraction functions must not have more than 1 capturing group");
    }
    return pattern.matcher(text);
  }

  /** The match that the position and occurrence arguments ask for. */
  private static @Nullable Matcher occurrence(Arguments a) {
    long position = a.has(2) ? a.integer(2) : 1;
    long occurrence = a.has(3) ? a.integer(3) : 1;
    if (position < 1 || occurrence < 1) {
      throw invalidQuery("Position and occurrence must be positive");
    }
    String rest = TextFunctions.slice(a.text(0), position - 1, Long.MAX_VALUE);
    Matcher matcher = extractor(a, rest);
    boolean found = position <= Math.max(1, TextFunctions.length(a.text(0))) && matcher.find();
    for (long i = 1; found && i < occurrence; i++) {
      found = findNext(matcher, rest, rest.length());
    }
    return found ? matcher : null;
  }

  /**
   * Searches on if that starts before a limit. After an empty match it skips a whole code point.
   */
  private static boolean findNext(Matcher match, String text, int limit) {
    int from = match.end();
    if (match.start() == from) {
      from += from < text.length() ? Character.charCount(text.codePointAt(from)) : 1;
    }
    return from < limit && match.find(from);
  }

  private static @Nullable String extract(Arguments a) {
    Matcher match = occurrence(a);
    return match == null ? null : match.group(match.groupCount());
  }

  private static List<@Nullable String> extractAll(Arguments a) {
    List<@Nullable String> found = new ArrayList<>();
    Matcher matcher = extractor(a, a.text(0));
    for (boolean more = matcher.find();
        more;
        more = findNext(matcher, a.text(0), a.text(0).length())) {
      found.add(requireNonNullElse(matcher.group(matcher.groupCount()), ""));
    }
    return found;
  }

  private static long position(Arguments a) {
    Matcher match = a.text(1).isEmpty() ? null : occurrence(a);
    if (match == null || match.start(match.groupCount()) < 0) {
      return 0;
    }
    if (match.start() == match.end()) {
      throw notImplemented("REGEXP_INSTR with an empty match");
    }
    long first = a.has(2) ? a.integer(2) : 1;
    int index =
        a.has(4) && a.integer(4) == 1
            ? match.end(match.groupCount())
            : match.start(match.groupCount());
    return first
        + TextFunctions.slice(a.text(0), first - 1, Long.MAX_VALUE).codePointCount(0, index);
  }

  private static String replace(Arguments a) {
    String text = a.text(0);
    Matcher matcher = pattern(a).matcher(text);
    StringBuilder result = new StringBuilder();
    int end = -1;
    for (boolean more = matcher.find(); more; more = findNext(matcher, text, text.length() + 1)) {
      // RE2 passes over an empty match that touches the match before it.
      if (matcher.end() != end) {
        result.append(text, Math.max(0, end), matcher.start());
        substitute(a.text(2), matcher, result);
        end = matcher.end();
      }
    }
    return result.append(text, Math.max(0, end), text.length()).toString();
  }

  private static void substitute(String replacement, Matcher match, StringBuilder result) {
    for (int i = 0; i < replacement.length(); i++) {
      char c = replacement.charAt(i);
      if (c != '\\') {
        result.append(c);
        continue;
      }
      char next = ++i < replacement.length() ? replacement.charAt(i) : ' ';
      if (next == '\\') {
        result.append(next);
      } else if (next >= '0' && next <= '9' && next - '0' <= match.groupCount()) {
        result.append(Strings.nullToEmpty(match.group(next - '0')));
      } else {
        throw invalidQuery(
            "Invalid REGEXP_REPLACE pattern: '\\' must be followed by a group's number or '\\'");
      }
    }
  }
}

package dev.bqgate.dialect.syntax.printer;

import static dev.bqgate.dialect.syntax.printer.Doc.ifPresent;
import static dev.bqgate.dialect.syntax.printer.Doc.mark;
import static dev.bqgate.dialect.syntax.printer.Doc.seq;
import static dev.bqgate.dialect.syntax.printer.Doc.text;
import static dev.bqgate.dialect.syntax.printer.Doc.tuple;
import static dev.bqgate.dialect.syntax.printer.Doc.when;
import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.tree.ObjectName;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Prints the names in a tree. */
final class Names {
  /** Not reserved, but read as something other than a name where an expression starts. */
  private static final Pattern SPECIAL =
      Pattern.compile("(?i)SAFE_CAST|CURRENT_(DATE|TIME|DATETIME|TIMESTAMP)");

  private static final Set<String> RESERVED_FUNCTIONS =
      Set.of("IF", "LEFT", "RIGHT", "GROUPING", "COLLATE", "RANGE");

  private Names() {}

  static String name(String name) {
    return SPECIAL.matcher(name).matches()
        ? Identifiers.quote(name)
        : Identifiers.quoteIfNeeded(name);
  }

  static String path(List<String> parts) {
    return parts.stream().map(Names::name).collect(joining("."));
  }

  static Doc object(ObjectName object) {
    boolean words = object.parts().stream().allMatch(Identifiers::isWord);
    return seq(
        mark(object.at()), words ? path(object.parts()) : Identifiers.quote(object.toString()));
  }

  static String function(String name) {
    return RESERVED_FUNCTIONS.contains(name.toUpperCase(Locale.ROOT))
        ? name
        : Identifiers.path(List.of(name.split("\\.", -1)));
  }

  static Doc alias(@Nullable String alias) {
    return ifPresent(alias, given -> text(" AS " + name(given)));
  }

  /** Names in parentheses after a space, or nothing if there are none. */
  static Doc names(List<String> names) {
    return when(!names.isEmpty(), seq(" ", tuple(names, Names::name)));
  }
}

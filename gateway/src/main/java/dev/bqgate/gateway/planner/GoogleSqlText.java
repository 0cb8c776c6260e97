package dev.bqgate.gateway.planner;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.TokenKind;
import dev.bqgate.dialect.syntax.TokenScanner;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.SqlState;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Token-level work on GoogleSQL text, which is never parsed on its way to BigQuery. */
final class GoogleSqlText {
  private static final Set<String> BEFORE_TABLE =
      Set.of("FROM", "JOIN", "INTO", "TABLE", "EXISTS", "USING");
  private static final Set<String> CHANGING = Set.of("INSERT", "UPDATE", "DELETE", "MERGE");
  private static final Set<String> AFTER_TABLES =
      Set.of(
          "SELECT", "WHERE", "GROUP", "HAVING", "QUALIFY", "WINDOW", "ORDER", "LIMIT", ";", "|>");

  /** What a pair of brackets, or the statement outside all of them, is in the middle of. */
  private enum Place {
    /** Its FROM takes a value. */
    EXTRACT,
    /** A table follows each comma. */
    TABLES,
    OTHER
  }

  private GoogleSqlText() {}

  /** The names that stand where a table does, other than those of WITH queries. */
  static List<List<String>> tableNames(String sql) {
    List<List<String>> names = new ArrayList<>();
    Set<String> withNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> aliases = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Deque<Place> places = new ArrayDeque<>(List.of(Place.OTHER));
    String previous = ";";
    TokenScanner token = new TokenScanner(sql);
    while (token.next()) {
      boolean isName = token.kind() == TokenKind.WORD || token.kind() == TokenKind.QUOTED_NAME;
      if (isName && opensWithQuery(token)) {
        withNames.add(token.name());
      }
      if (isName && places.element() == Place.TABLES && isAliasPlace(previous, token)) {
        aliases.add(token.name());
      }
      String word =
          token.kind() == TokenKind.SYMBOL || (isName && !token.followsDot())
              ? token.text().toUpperCase(Locale.ROOT)
              : "";
      if (word.equals("(") || word.equals("[")) {
        places.push(previous.equals("EXTRACT") ? Place.EXTRACT : Place.OTHER);
      } else if ((word.equals(")") || word.equals("]")) && places.size() > 1) {
        places.pop();
      } else if (precedesTable(previous, word, places.element())) {
        List<String> name = path(token.copy());
        // A path that starts with an alias is an array of that table.
        if (name.size() < 2 || !aliases.contains(name.get(0))) {
          names.add(name);
        }
        if (word.equals("FROM")) {
          places.pop();
          places.push(Place.TABLES);
        }
      } else if (AFTER_TABLES.contains(word)) {
        if (word.equals(";")) {
          aliases.clear();
        }
        places.pop();
        places.push(Place.OTHER);
      }
      previous = word;
    }
    names.removeIf(name -> name.isEmpty() || (name.size() == 1 && withNames.contains(name.get(0))));
    return names;
  }

  /** The values in the order of the statement's {@code @name}s, or as given if they have none. */
  static List<Parameter> positional(String sql, List<Parameter> given) throws SQLException {
    if (given.stream().allMatch(parameter -> parameter.name() == null)) {
      return given;
    }
    List<Parameter> inOrder = new ArrayList<>();
    TokenScanner token = new TokenScanner(sql);
    while (token.next()) {
      if (token.kind() == TokenKind.NAMED_PARAMETER) {
        String name = token.name();
        Parameter found =
            given.stream()
                .filter(parameter -> name.equalsIgnoreCase(parameter.name()))
                .findFirst()
                .orElseThrow(
                    () -> SqlState.WRONG_PARAMETERS.error("No value was given for @" + name + "."));
        inOrder.add(new Parameter(null, found.type(), found.value()));
      }
    }
    return inOrder;
  }

  /** The statement with NOT ENFORCED after its PRIMARY KEY, as GoogleSQL's grammar asks. */
  static String withKeyMarked(String sql) {
    TokenScanner token = new TokenScanner(sql);
    while (token.next()) {
      if (token.is("PRIMARY") && token.nextIs("KEY")) {
        token.next();
        boolean listing = token.nextIs("(");
        while (listing && token.next()) {
          listing = !token.is(")");
        }
        int end = token.end();
        return token.next() && token.is("NOT") && token.nextIs("ENFORCED")
            ? sql
            : sql.substring(0, end) + " NOT ENFORCED" + sql.substring(end);
      }
    }
    return sql;
  }

  private static boolean precedesTable(String previous, String word, Place place) {
    if (word.equals(",")) {
      return place == Place.TABLES;
    }
    if (CHANGING.contains(word)) {
      return Set.of(";", "BEGIN", "THEN", "ELSE", "DO", "LOOP", "EXPLAIN").contains(previous);
    }
    return BEFORE_TABLE.contains(word) && place != Place.EXTRACT && !previous.equals("DISTINCT");
  }

  private static boolean opensWithQuery(TokenScanner name) {
    if (name.followsDot() || !name.nextIs("AS")) {
      return false;
    }
    TokenScanner ahead = name.copy();
    return ahead.next() && ahead.nextIs("(");
  }

  private static boolean isAliasPlace(String previous, TokenScanner name) {
    return !name.followsDot() && !name.nextIs(".") && !BEFORE_TABLE.contains(previous);
  }

  private static List<String> path(TokenScanner token) {
    List<String> parts = new ArrayList<>();
    while (token.next()
        && (token.kind() == TokenKind.QUOTED_NAME || token.kind() == TokenKind.WORD)) {
      if (parts.isEmpty()
          && token.kind() == TokenKind.WORD
          && Identifiers.isReserved(token.text())) {
        break;
      }
      parts.addAll(List.of(token.name().split("\\.", -1)));
      if (!token.next() || !token.is(".")) {
        // The start of a project id such as crm-prod.
        return token.is("-") ? List.of() : parts;
      }
    }
    return parts;
  }
}

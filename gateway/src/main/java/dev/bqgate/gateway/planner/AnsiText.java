package dev.bqgate.gateway.planner;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.driver.backend.SqlState;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Token-level work on ANSI text, for what Calcite's parser does not read. */
final class AnsiText {
  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\n]*+|/\\*.*?(?:\\*/|\\z)|\\s++|'[^']*+(?:''[^']*+)*+'|\"[^\"]*+(?:\"\"[^\"]*+)*+\"|\\w++|.",
          Pattern.DOTALL);
  private static final Set<String> PLANNED =
      Set.of("SELECT", "WITH", "VALUES", "(", "INSERT", "UPDATE", "DELETE", "EXPLAIN");
  private static final Pattern EXPLAIN =
      Pattern.compile("(?is)(?:\\s|--[^\\n]*+|(?>/\\*.*?\\*/))*+EXPLAIN\\b(?:\\s+PLAN\\s+FOR\\b)?");
  private static final Set<String> BARE_ESCAPES = Set.of("OJ", "ESCAPE", "LIMIT");

  /** The standard and common names that GoogleSQL lacks, where a column's type stands. */
  private static final Map<Pattern, String> TYPES =
      Map.of(
          type("DOUBLE PRECISION|DOUBLE|REAL|FLOAT(?: \\( \\d+ \\))?"), "FLOAT64",
          type("TEXT|CLOB|CHARACTER VARYING|N?VARCHAR|CHARACTER|CHAR"), "STRING",
          type("BLOB|BYTEA|VARBINARY|BINARY"), "BYTES",
          type("BIT(?: \\( 1 \\))?"), "BOOL",
          type("BYTE"), "INT64",
          type("TIMESTAMP(?: \\( \\d \\))? WITHOUT TIME ZONE"), "DATETIME",
          type("TIMESTAMP(?: \\( \\d \\))?+(?! WITHOUT)(?: WITH(?: LOCAL)? TIME ZONE)?"),
              "TIMESTAMP");

  private AnsiText() {}

  /** Whether it is a query, INSERT, UPDATE, DELETE or EXPLAIN. */
  static boolean isPlanned(String sql) {
    return PLANNED.contains(tokens(sql).findFirst().orElse("").toUpperCase(Locale.ROOT));
  }

  /** The statement with a leading EXPLAIN [PLAN FOR] blanked, or null if it has none. */
  static @Nullable String withoutExplain(String sql) {
    Matcher explain = EXPLAIN.matcher(sql);
    return explain.lookingAt()
        ? explain.group().replaceAll("\\S", " ") + sql.substring(explain.end())
        : null;
  }

  /**
   * Blanks a closing semicolon and the braces of JDBC escapes that Calcite lacks. Positions stay.
   */
  static String forCalcite(String sql) {
    StringBuilder text = new StringBuilder(sql);
    Deque<Boolean> blanked = new ArrayDeque<>();
    Matcher token = TOKEN.matcher(sql);
    int brace = -1;
    int last = -1;
    while (token.find()) {
      if (isBlank(token.group())) {
        continue;
      }
      String word = token.group().toUpperCase(Locale.ROOT);
      if (brace >= 0) {
        blanked.push(BARE_ESCAPES.contains(word));
        if (blanked.element()) {
          text.setCharAt(brace, ' ');
          text.replace(token.start(), token.end(), word.equals("OJ") ? "  " : word);
        }
      }
      brace = word.equals("{") ? token.start() : -1;
      if (word.equals("}") && !blanked.isEmpty() && blanked.pop()) {
        text.setCharAt(token.start(), ' ');
      }
      last = token.start();
    }
    if (last >= 0 && text.charAt(last) == ';') {
      text.setCharAt(last, ' ');
    }
    return text.toString();
  }

  /**
   * Respells a definition or a transaction statement in GoogleSQL: its names, strings and column
   * types. One that holds a query is refused, since its expressions would change their meaning.
   */
  static String toGoogleSql(String sql) throws SQLException {
    List<String> tokens = tokens(sql).toList();
    if (tokens.stream()
        .anyMatch(token -> token.equalsIgnoreCase("SELECT") || token.equalsIgnoreCase("MERGE"))) {
      throw SqlState.NOT_SUPPORTED.error(
          "ANSI SQL cannot run this statement. Create the table and then INSERT into it, or use QueryDialect=SQL.");
    }
    StringBuilder text = new StringBuilder();
    int end = 0;
    for (int i = 0; i < tokens.size(); i++) {
      String token = tokens.get(i);
      int start = sql.indexOf(token, end);
      text.append(start > end ? " " : "");
      boolean afterColumnName =
          i >= 2 && Set.of("(", ",", "COLUMN").contains(tokens.get(i - 2).toUpperCase(Locale.ROOT));
      int length =
          afterColumnName ? appendType(tokens.subList(i, Math.min(tokens.size(), i + 8)), text) : 0;
      if (length == 0) {
        text.append(respelled(token));
      }
      end = start + token.length();
      for (; length > 1; length--) {
        String next = tokens.get(++i);
        end = sql.indexOf(next, end) + next.length();
      }
    }
    return text.toString();
  }

  /** Gives the number of tokens that it replaced. */
  private static int appendType(List<String> tokens, StringBuilder text) {
    for (Map.Entry<Pattern, String> type : TYPES.entrySet()) {
      Matcher match = type.getKey().matcher(String.join(" ", tokens));
      if (match.lookingAt()) {
        text.append(type.getValue());
        return match.group().split(" ", -1).length;
      }
    }
    return 0;
  }

  private static String respelled(String token) {
    String quote = token.substring(0, 1);
    if (token.length() < 2 || !"'\"".contains(quote)) {
      return token;
    }
    String content = token.substring(1, token.length() - 1).replace(quote + quote, quote);
    return quote.equals("'") ? Literals.string(content) : Identifiers.quote(content);
  }

  private static Stream<String> tokens(String sql) {
    return TOKEN.matcher(sql).results().map(MatchResult::group).filter(token -> !isBlank(token));
  }

  private static boolean isBlank(String token) {
    return token.isBlank() || token.startsWith("--") || token.startsWith("/*");
  }

  private static Pattern type(String names) {
    return Pattern.compile("(?:" + names + ")(?!\\w)", Pattern.CASE_INSENSITIVE);
  }
}

package dev.bqgate.gateway.planner;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.planner.analysis.Types;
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
          "--[^\\n]*+|/\\*.*?(?:\\*/|\\z)|\\s++|'[^']*+(?:''[^']*+)*+'|\"[^\"]*+(?:\"\"[^\"]*+)*+\"|\\d++\\.(?!\\w)|\\w++|.",
          Pattern.DOTALL);
  private static final Set<String> PLANNED =
      Set.of("SELECT", "WITH", "VALUES", "(", "INSERT", "UPDATE", "DELETE", "EXPLAIN");
  private static final Pattern EXPLAIN =
      Pattern.compile("(?is)(?:\\s|--[^\\n]*+|(?>/\\*.*?\\*/))*+EXPLAIN\\b(?:\\s+PLAN\\s+FOR\\b)?");
  private static final Set<String> BARE_ESCAPES = Set.of("OJ", "ESCAPE", "LIMIT");

  private static final Set<String> COMMON_NAMES =
      Set.of(
          "DATE DATETIME DAY HOUR MINUTE PATTERN PERIOD POSITION SECOND STREAM TIME TIMESTAMP USER UUID"
              .split(" "));
  private static final Set<String> BEFORE_VALUE =
      Set.of(
          "SELECT DISTINCT FROM WHERE ON BY HAVING SET AND OR NOT BETWEEN CASE WHEN THEN ELSE = < > + - * / % |"
              .split(" "));
  private static final Pattern SIZED_DECIMAL =
      type("(?:DECIMAL|NUMERIC) \\( (\\d{1,3})(?: , (\\d{1,3}))? \\)");

  /** The standard and common names that GoogleSQL lacks, where a column's type stands. */
  private static final Map<Pattern, String> TYPES =
      Map.of(
          type("DOUBLE PRECISION|DOUBLE|REAL|FLOAT(?: \\( \\d+ \\))?"),
          "FLOAT64",
          type("TEXT|CLOB|CHARACTER VARYING|N?VARCHAR|CHARACTER|CHAR"),
          "STRING",
          type("BLOB|BYTEA|VARBINARY|BINARY"),
          "BYTES",
          type("BIT(?: \\( 1 \\))?"),
          "BOOL",
          type("BYTE"),
          "INT64",
          type("TIME \\( \\d \\)"),
          "TIME",
          type("TIMESTAMP(?: \\( \\d \\))? WITHOUT TIME ZONE"),
          "DATETIME",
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
   * Blanks a closing semicolon and the braces of JDBC escapes that Calcite lacks, and quotes the
   * common column names that it reserves.
   */
  static String forCalcite(String sql) {
    List<MatchResult> found =
        TOKEN.matcher(sql).results().filter(token -> !isBlank(token.group())).toList();
    List<String> words =
        found.stream().map(token -> token.group().toUpperCase(Locale.ROOT)).toList();
    // The word before each open bracket, and after each open brace.
    Deque<String> openers = new ArrayDeque<>(List.of(""));
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < found.size(); i++) {
      String previous = i == 0 ? "" : words.get(i - 1);
      String word = words.get(i);
      String next = i + 1 == words.size() ? "" : words.get(i + 1);
      boolean blank =
          (word.equals(";") && next.isEmpty())
              || (word.equals("{") && BARE_ESCAPES.contains(next))
              || (word.equals("OJ") && previous.equals("{"))
              || (word.equals("}") && BARE_ESCAPES.contains(openers.element()));
      if (word.equals("(") || word.equals("{")) {
        openers.push(word.equals("(") ? previous : next);
      } else if ((word.equals(")") || word.equals("}")) && openers.size() > 1) {
        openers.pop();
      }
      MatchResult token = found.get(i);
      text.append(sql, copied, token.start());
      copied = token.end();
      if (blank) {
        text.append(" ".repeat(word.length()));
      } else if (COMMON_NAMES.contains(word) && isName(previous, next, openers.element())) {
        text.append('"').append(token.group()).append('"');
      } else if (word.length() > 1 && word.endsWith(".")) {
        // Calcite would read 2. as an integer.
        text.append(word).append('0');
      } else {
        text.append(token.group());
      }
    }
    return text.append(sql, copied, sql.length()).toString();
  }

  /** Whether a keyword that is also a type or a unit stands where only a name can. */
  private static boolean isName(String previous, String next, String opener) {
    if (next.equals("(") || next.startsWith("'") || next.equals("WITH")) {
      return false;
    }
    return switch (previous) {
      case "AS" -> !opener.endsWith("CAST");
      case "(" -> !Set.of("EXTRACT", "TIMESTAMPADD", "TIMESTAMPDIFF").contains(opener);
      case "," -> !opener.equals("CONVERT");
      default -> BEFORE_VALUE.contains(previous);
    };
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
    Matcher decimal = SIZED_DECIMAL.matcher(String.join(" ", tokens));
    if (decimal.lookingAt()) {
      int scale = decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2));
      text.append(Types.decimalKind(Integer.parseInt(decimal.group(1)), scale));
      return 1;
    }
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

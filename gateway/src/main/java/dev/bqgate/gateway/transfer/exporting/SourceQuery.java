package dev.bqgate.gateway.transfer.exporting;

import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.attach.AttachedDatabase.Kind;
import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps a source's SQL to one query. A read-only transaction is not enough: a second statement can
 * end it, and H2 has none.
 */
final class SourceQuery {
  private static final String QUOTED = "'[^']*+'|\"[^\"]*+\"";
  private static final String WORD_OR_SIGN = "[\\w\\P{ASCII}][\\w$\\P{ASCII}]*+|\\S";
  private static final Pattern STANDARD_TOKEN = token("--", "`[^`]*+`");
  private static final Pattern H2_TOKEN = token("--|//", "`[^`]*+`|\\$\\$.*?\\$\\$");
  private static final Pattern POSTGRES_TOKEN =
      token("--", "[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|(?<tag>\\$[\\w\\P{ASCII}]*+\\$).*?\\k<tag>");
  private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");

  private static final Pattern H2_QUERY = Pattern.compile("[( ]*+(SELECT|WITH|VALUES|TABLE) ");
  private static final Pattern H2_CHANGE =
      Pattern.compile(" ((OLD|NEW|FINAL) TABLE|NEXT VALUE FOR|NEXTVAL) ");

  private SourceQuery() {}

  /** The query without the semicolon that may end it. */
  static String checked(String sql, Kind kind) throws SQLException {
    Matcher token =
        switch (kind) {
          case H2 -> H2_TOKEN.matcher(sql);
          case POSTGRESQL -> POSTGRES_TOKEN.matcher(sql);
          case OTHER -> STANDARD_TOKEN.matcher(sql);
        };
    StringBuilder words = new StringBuilder(" ");
    int end = sql.length();
    for (int at = 0; token.find(at); ) {
      at = token.end();
      String text = token.group();
      if (text.equals("/*")) {
        at = endOfComment(sql, at);
      } else if (text.equals(";")) {
        end = Math.min(end, token.start());
      } else if (token.group("comment") == null) {
        if (end < at) {
          throw SqlState.INVALID_ARGUMENT.error(
              "The source must be one query, but more follows its semicolon.");
        }
        words.append(token.group("quoted") == null ? text.toUpperCase(Locale.ROOT) : "?");
        words.append(' ');
      }
    }
    if (kind == Kind.H2
        && (!H2_QUERY.matcher(words).lookingAt() || H2_CHANGE.matcher(words).find())) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The source must be a query that only reads: it may change no table or sequence.");
    }
    return sql.substring(0, end);
  }

  private static Pattern token(String lineComment, String ownQuotes) {
    return Pattern.compile(
        "/\\*|(?<comment>(?:%s)[^\\r\\n]*+)|(?<quoted>%s|%s)|%s"
            .formatted(lineComment, QUOTED, ownQuotes, WORD_OR_SIGN),
        Pattern.DOTALL);
  }

  /** Comments nest, as the SQL standard has it. */
  private static int endOfComment(String sql, int from) {
    Matcher mark = COMMENT_MARK.matcher(sql).region(from, sql.length());
    for (int depth = 1; mark.find(); ) {
      depth += mark.group().equals("/*") ? 1 : -1;
      if (depth == 0) {
        return mark.end();
      }
    }
    return sql.length();
  }
}

package dev.bqgate.dialect.syntax.parser;

import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.SyntaxException;
import dev.bqgate.dialect.syntax.TokenScanner;
import dev.bqgate.dialect.syntax.UnsupportedSyntaxException;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells text that the grammar leaves out from text that is wrong, so that it is refused by name.
 */
final class UnsupportedSyntax {
  private static final Set<String> FIRST_WORDS =
      Set.of("GRANT", "REVOKE", "UNDROP", "FROM", "GRAPH");

  private static final Pattern PAIRS =
      Pattern.compile(
          """
          \\| >|LOAD DATA|EXPORT (MODEL|TABLE)|(CREATE|REPLACE|DROP|ALTER) (MODEL|RESERVATION|CAPACITY|ASSIGNMENT|PROJECT)\
          |(SEARCH|VECTOR) INDEX|(TABLE|AGGREGATE) FUNCTION|WITH (\\(|CONNECTION|PARTITION|DIFFERENTIAL_PRIVACY)\
          |(MATCH_RECOGNIZE|GRAPH_TABLE) \\(|DEFAULT COLLATE\
          """);

  private UnsupportedSyntax() {}

  /** The exception to throw for text that did not parse. */
  static SyntaxException explain(String sql, SyntaxException failure) {
    String previous = ";";
    int previousStart = 0;
    // Only what stands before the error, or just after it, can have caused it.
    for (TokenScanner token = new TokenScanner(sql);
        token.next() && previousStart <= failure.at().offset(); ) {
      String current = Builders.upper(token.text());
      if (previous.equals(";") && FIRST_WORDS.contains(current)) {
        return new UnsupportedSyntaxException(
            "A statement that starts with " + current, Position.in(sql, token.start()));
      }
      String pair = previous + " " + current;
      if (PAIRS.matcher(pair).matches()) {
        return new UnsupportedSyntaxException(
            pair.equals("| >") ? "Pipe syntax" : pair, Position.in(sql, previousStart));
      }
      previous = current;
      previousStart = token.start();
    }
    return failure;
  }
}

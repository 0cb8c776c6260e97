package dev.bqgate.dialect.syntax.parser;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.SyntaxException;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.LabelledContext;
import java.util.Locale;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.jspecify.annotations.Nullable;

/** Ends parsing at the first error, and words it as BigQuery does. */
final class FirstErrorStrategy extends BailErrorStrategy {
  @Override
  public void reportError(Parser parser, RecognitionException e) {
    Token found = e.getOffendingToken();
    boolean couldEnd =
        found.getTokenIndex() > 0
            && found.equals(parser.getCurrentToken())
            && parser.getExpectedTokens().contains(Token.EOF);
    throw error(parser, found, couldEnd ? expectation(parser, Token.EOF) : null);
  }

  @Override
  public Token recoverInline(Parser parser) {
    if (parser.getContext() instanceof LabelledContext statement) {
      // A statement that starts with an unknown word is more likely a typing error than a label.
      throw error(parser, statement.getStart(), null);
    }
    IntervalSet expected = parser.getExpectedTokens();
    String expectation =
        expected.size() == 1 ? expectation(parser, expected.getMinElement()) : null;
    throw error(parser, parser.getCurrentToken(), expectation);
  }

  private static SyntaxException error(Parser parser, Token found, @Nullable String expected) {
    String description = describe(parser, found);
    return new SyntaxException(
        expected == null
            ? "Unexpected " + description
            : "Expected " + expected + " but got " + description,
        ParseRun.at(found));
  }

  private static String expectation(Parser parser, int type) {
    if (type == Token.EOF) {
      return "end of input";
    }
    String name = parser.getVocabulary().getDisplayName(type);
    return name.startsWith("'")
        ? keywordOrSymbol(name.substring(1, name.length() - 1))
        : name.toLowerCase(Locale.ROOT) + " literal";
  }

  private static String describe(Parser parser, Token token) {
    if (token.getType() == Token.EOF) {
      return "end of script";
    }
    String text =
        token.getText().length() > 50 ? token.getText().substring(0, 47) + "..." : token.getText();
    return switch (String.valueOf(parser.getVocabulary().getSymbolicName(token.getType()))) {
      case "WORD" -> "identifier \"" + text + "\"";
      case "QUOTED_NAME" -> "identifier " + text;
      case "STRING" -> "string literal " + text;
      case "BYTES" -> "bytes literal " + text;
      case "INTEGER" -> "integer literal \"" + text + "\"";
      case "FLOAT" -> "floating point literal \"" + text + "\"";
      default -> keywordOrSymbol(text);
    };
  }

  private static String keywordOrSymbol(String text) {
    return Identifiers.isWord(text)
        ? "keyword " + text.toUpperCase(Locale.ROOT)
        : "\"" + text + "\"";
  }
}

package dev.bqgate.dialect.syntax.parser;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.SyntaxException;
import dev.bqgate.dialect.syntax.TokenKind;
import dev.bqgate.dialect.syntax.TokenScanner;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenFactory;
import org.antlr.v4.runtime.IntStream;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenFactory;
import org.antlr.v4.runtime.TokenSource;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a generated parser from a {@link TokenScanner}. A grammar declares the {@link TokenKind}s
 * that it takes by name, and spells out its keywords and symbols. One that declares RESERVED gets
 * that for the reserved words that it does not spell out.
 */
final class ScannerTokens implements TokenSource {
  private final String sql;
  private final TokenScanner scanner;
  private final Map<String, Integer> types;
  private Position position = new Position(1, 1, 0);
  private int brackets;
  private int questionMarks;

  /** A positional parameter, which knows how many came before it. */
  static final class QuestionMark extends CommonToken {
    private static final long serialVersionUID = 1L;

    private final int ordinal;

    private QuestionMark(int type, int ordinal) {
      super(type, "?");
      this.ordinal = ordinal;
    }

    int ordinal() {
      return ordinal;
    }
  }

  ScannerTokens(String sql, TokenScanner scanner, Parser parser) {
    this.sql = sql;
    this.scanner = scanner;
    this.types = parser.getTokenTypeMap();
  }

  @Override
  public Token nextToken() {
    scanner.next();
    position = position.advance(sql, scanner.start());
    CommonToken token =
        scanner.kind() == TokenKind.POSITIONAL_PARAMETER
            ? new QuestionMark(type(), questionMarks++)
            : new CommonToken(type(), scanner.text());
    token.setLine(position.line());
    token.setCharPositionInLine(position.column() - 1);
    token.setStartIndex(scanner.start());
    token.setStopIndex(scanner.end() - 1);
    return token;
  }

  private int type() {
    String text = scanner.text();
    Integer type =
        switch (scanner.kind()) {
          case END -> Token.EOF;
          case UNCLOSED -> throw new SyntaxException("Unclosed " + unclosed(text), position);
          case SYMBOL -> symbol(text);
          case WORD -> word(text.toUpperCase(Locale.ROOT));
          default -> types.get(scanner.kind().name());
        };
    if (type == null) {
      throw new SyntaxException(
          (scanner.kind() == TokenKind.SYMBOL ? "Illegal input character \"" : "Unexpected \"")
              + text
              + "\"",
          position);
    }
    return type;
  }

  private @Nullable Integer word(String upperCase) {
    Integer keyword = types.get("'" + upperCase + "'");
    if (keyword == null && Identifiers.RESERVED.contains(upperCase)) {
      keyword = types.get("RESERVED");
    }
    return keyword == null || scanner.followsDot() ? types.get("WORD") : keyword;
  }

  /** Counted here, since the parser may look far ahead before it enters any rule. */
  private @Nullable Integer symbol(String text) {
    brackets +=
        scanner.is("(") || scanner.is("[") ? 1 : scanner.is(")") || scanner.is("]") ? -1 : 0;
    if (brackets > ParseRun.MAX_BRACKETS) {
      throw new SyntaxException(
          "Brackets are nested more than " + ParseRun.MAX_BRACKETS + " deep", position);
    }
    return types.get("'" + text + "'");
  }

  private static String unclosed(String text) {
    return switch (text.charAt(0)) {
      case '/' -> "comment";
      case '`', '[', '@' -> "identifier literal";
      default -> "string literal";
    };
  }

  @Override
  public int getLine() {
    return position.line();
  }

  @Override
  public int getCharPositionInLine() {
    return position.column() - 1;
  }

  @Override
  public @Nullable CharStream getInputStream() {
    return null;
  }

  @Override
  public String getSourceName() {
    return IntStream.UNKNOWN_SOURCE_NAME;
  }

  @Override
  public void setTokenFactory(TokenFactory<?> factory) {
    throw new UnsupportedOperationException();
  }

  @Override
  public TokenFactory<?> getTokenFactory() {
    return CommonTokenFactory.DEFAULT;
  }
}

package dev.bqgate.gateway.procedure;

import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.TokenKind;
import dev.bqgate.dialect.syntax.TokenScanner;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.config.Config;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads {@code CALL bqgate.name(value, name => value)}. Strings are written as in GoogleSQL. */
final class CallParser {
  private final String sql;
  private final TokenScanner token;
  private int positionalParameters;

  private CallParser(String sql) {
    this.sql = sql;
    this.token = new TokenScanner(sql);
    token.next();
  }

  /** The procedure's name, if the text starts as a call of one of ours. Never throws. */
  static Optional<String> nameIn(String sql) {
    return new CallParser(sql).procedureName();
  }

  static ParsedCall parse(String sql) throws SQLException {
    CallParser parser = new CallParser(sql);
    String name = parser.procedureName().orElseThrow(() -> parser.expected("CALL bqgate.name(…)"));
    List<ParsedCall.Given> arguments = parser.accept("(") ? parser.arguments() : List.of();
    parser.accept(";");
    if (parser.token.kind() != TokenKind.END) {
      throw parser.expected("the end of the call. Send each CALL by itself");
    }
    return new ParsedCall(name, arguments);
  }

  private Optional<String> procedureName() {
    if (!accept("CALL")) {
      return Optional.empty();
    }
    List<String> path = new ArrayList<>();
    do {
      if (!isName()) {
        return Optional.empty();
      }
      path.addAll(List.of(token.name().split("\\.", -1)));
      token.next();
    } while (accept("."));
    return path.size() == 2 && path.get(0).equalsIgnoreCase(Config.SYSTEM)
        ? Optional.of(path.get(1))
        : Optional.empty();
  }

  private List<ParsedCall.Given> arguments() throws SQLException {
    List<ParsedCall.Given> arguments = new ArrayList<>();
    boolean named = false;
    while (!accept(")")) {
      if (!arguments.isEmpty() && !accept(",")) {
        throw expected(
            token.kind() == TokenKind.STRING
                ? "a comma. Inside a string, write a quote as \\' or put the string in \"…\""
                : "a comma or a closing parenthesis");
      }
      String name = null;
      if (isName() && token.nextIs("=>")) {
        name = token.name();
        token.next();
        token.next();
        named = true;
      } else if (named || (isName() && token.nextIs("="))) {
        throw expected("name => value");
      }
      arguments.add(new ParsedCall.Given(name, value()));
    }
    return arguments;
  }

  private ParsedCall.Value value() throws SQLException {
    if (token.kind() == TokenKind.POSITIONAL_PARAMETER) {
      token.next();
      return new ParsedCall.Placeholder(null, positionalParameters++);
    }
    if (token.kind() == TokenKind.NAMED_PARAMETER) {
      String name = token.name();
      token.next();
      return new ParsedCall.Placeholder(name, -1);
    }
    if (accept("NULL")) {
      return new ParsedCall.Literal(null, false);
    }
    if (!accept("[")) {
      return new ParsedCall.Literal(scalar(), false);
    }
    List<String> elements = new ArrayList<>();
    while (!accept("]")) {
      if (!elements.isEmpty() && !accept(",")) {
        throw expected("a comma or a closing bracket");
      }
      elements.add(scalar());
    }
    return new ParsedCall.Literal(String.join(", ", elements), true);
  }

  private String scalar() throws SQLException {
    if (token.is("TRUE") || token.is("FALSE")) {
      return take().toLowerCase(Locale.ROOT);
    }
    if (accept("INTERVAL")) {
      return token.kind() == TokenKind.INTEGER ? take() + " " + take() : string() + " " + take();
    }
    if (token.kind() == TokenKind.WORD && TypeKind.named(token.text()).isPresent()) {
      token.next();
      return string();
    }
    String sign = accept("-") ? "-" : "";
    if (token.kind() == TokenKind.INTEGER || token.kind() == TokenKind.FLOAT) {
      return sign + take();
    }
    if (!sign.isEmpty()) {
      throw expected("a number");
    }
    return string();
  }

  private String string() throws SQLException {
    if (token.kind() != TokenKind.STRING) {
      throw expected(
          token.kind() == TokenKind.UNCLOSED
              ? "a closing quote. A string of several lines needs triple quotes"
              : "a literal or ?. Names and SQL go in quotes");
    }
    try {
      String text = Literals.parseString(token.text());
      token.next();
      return text;
    } catch (IllegalArgumentException e) {
      throw expected("a valid string (" + e.getMessage() + "). Write r'…' to keep backslashes");
    }
  }

  private boolean isName() {
    return token.kind() == TokenKind.WORD || token.kind() == TokenKind.QUOTED_NAME;
  }

  private String take() {
    String text = token.text();
    token.next();
    return text;
  }

  private boolean accept(String keywordOrSymbol) {
    boolean found = token.is(keywordOrSymbol);
    if (found) {
      token.next();
    }
    return found;
  }

  private SQLException expected(String what) {
    return SqlState.SYNTAX_ERROR.error(
        "Syntax error at %s: expected %s.".formatted(Position.in(sql, token.start()), what));
  }
}

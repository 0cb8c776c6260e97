package dev.bqgate.dialect.syntax.parser;

import static dev.bqgate.dialect.syntax.parser.Builders.each;
import static dev.bqgate.dialect.syntax.parser.Builders.upper;
import static dev.bqgate.dialect.syntax.parser.ParseRun.at;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.syntax.SyntaxException;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.AliasContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.IdentifierContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.NamesContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.ObjectNameContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.StringsContext;
import dev.bqgate.dialect.syntax.tree.ObjectName;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Reads the leaves of a parse tree: names, strings and keywords. */
final class Contexts {
  private Contexts() {}

  static String name(IdentifierContext context) {
    if (context.getText().equals("``")) {
      throw new SyntaxException("Invalid empty identifier", at(context));
    }
    return Identifiers.unquote(context.getText());
  }

  static List<String> names(@Nullable NamesContext context) {
    return context == null ? List.of() : each(context.identifier(), Contexts::name);
  }

  static @Nullable String alias(@Nullable AliasContext context) {
    return context == null ? null : name(context.identifier());
  }

  static ObjectName objectName(ObjectNameContext context) {
    StringBuilder path = new StringBuilder();
    for (ParseTree child : context.children) {
      path.append(Identifiers.unquote(child.getText()));
    }
    // The dots before a colon belong to the domain of a project.
    int domainEnd = path.lastIndexOf(":") + 1;
    if (domainEnd > 0 && path.lastIndexOf(".", domainEnd - 1) < 0) {
      throw new SyntaxException(
          "Project name needs to be separated by dot from dataset name, not by colon", at(context));
    }
    List<String> parts = Arrays.asList(path.substring(domainEnd).split("\\.", -1));
    parts.set(0, path.substring(0, domainEnd) + parts.get(0));
    return new ObjectName(at(context), List.copyOf(parts));
  }

  static String string(StringsContext context) {
    StringBuilder value = new StringBuilder();
    int previousEnd = -1;
    for (TerminalNode part : context.STRING()) {
      if (part.getSymbol().getStartIndex() == previousEnd) {
        throw new SyntaxException(
            "concatenated string literals must be separated by whitespace or comments",
            at(part.getSymbol()));
      }
      previousEnd = part.getSymbol().getStopIndex() + 1;
      value.append(literal(part, Literals::parseString));
    }
    return value.toString();
  }

  static <T> T literal(TerminalNode token, Function<String, T> parser) {
    try {
      return parser.apply(token.getText());
    } catch (IllegalArgumentException e) {
      throw new SyntaxException(String.valueOf(e.getMessage()), at(token.getSymbol()));
    }
  }

  static long integer(TerminalNode token, String sign) {
    String digits = token.getText();
    try {
      return upper(digits).startsWith("0X")
          ? Long.parseLong(sign + digits.substring(2), 16)
          : Long.parseLong(sign + digits);
    } catch (NumberFormatException e) {
      throw new SyntaxException("Invalid integer literal: " + sign + digits, at(token.getSymbol()));
    }
  }
}

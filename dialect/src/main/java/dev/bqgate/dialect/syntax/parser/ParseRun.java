package dev.bqgate.dialect.syntax.parser;

import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.SyntaxException;
import dev.bqgate.dialect.syntax.TokenScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.tree.ErrorNode;
import org.antlr.v4.runtime.tree.ParseTreeListener;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Runs a generated parser of either dialect: stops at the first error, and bounds the nesting. */
public final class ParseRun {
  public static final int MAX_BRACKETS = 200;

  /** Levels of operators, calls and clauses: few enough to walk recursively on a 1 MB stack. */
  public static final int MAX_DEPTH = 450;

  /** The parser enters several rules for each of those levels. */
  private static final int MAX_RULE_DEPTH = 1500;

  private static final String TOO_DEEP = "The statement is nested too deeply";

  private ParseRun() {}

  public static <P extends Parser, T extends ParserRuleContext> T parse(
      String sql,
      TokenScanner scanner,
      Function<@Nullable TokenStream, P> constructor,
      Function<P, T> rule) {
    P parser = constructor.apply(null);
    parser.setTokenStream(new CommonTokenStream(new ScannerTokens(sql, scanner, parser)));
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    parser.removeErrorListeners();
    parser.setErrorHandler(new FirstErrorStrategy());
    parser.addParseListener(new RecursionLimit());
    T tree = rule.apply(parser);
    checkDepth(tree);
    return tree;
  }

  public static Position at(ParserRuleContext context) {
    return at(context.getStart());
  }

  public static Position at(Token token) {
    return new Position(token.getLine(), token.getCharPositionInLine() + 1, token.getStartIndex());
  }

  /** Chains such as {@code a + b + c} deepen the tree without deepening the parser's recursion. */
  private static void checkDepth(ParserRuleContext root) {
    List<ParserRuleContext> level = List.of(root);
    for (int depth = 0; !level.isEmpty(); depth++) {
      if (depth > MAX_DEPTH) {
        throw new SyntaxException(TOO_DEEP, at(level.get(0)));
      }
      List<ParserRuleContext> next = new ArrayList<>();
      for (ParserRuleContext node : level) {
        ParserRuleContext branching = node;
        while (branching.getChildCount() == 1
            && branching.getChild(0) instanceof ParserRuleContext only) {
          branching = only;
        }
        next.addAll(branching.getRuleContexts(ParserRuleContext.class));
      }
      level = next;
    }
  }

  private static final class RecursionLimit implements ParseTreeListener {
    private int depth;

    @Override
    public void enterEveryRule(ParserRuleContext context) {
      if (++depth > MAX_RULE_DEPTH) {
        throw new SyntaxException(TOO_DEEP, at(context));
      }
    }

    @Override
    public void exitEveryRule(ParserRuleContext context) {
      depth--;
    }

    @Override
    public void visitTerminal(TerminalNode node) {}

    @Override
    public void visitErrorNode(ErrorNode node) {}
  }
}

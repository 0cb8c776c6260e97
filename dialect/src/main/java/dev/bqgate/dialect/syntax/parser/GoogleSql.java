package dev.bqgate.dialect.syntax.parser;

import dev.bqgate.dialect.syntax.SyntaxException;
import dev.bqgate.dialect.syntax.TokenScanner;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser;
import dev.bqgate.dialect.syntax.statement.Script;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Query;
import dev.bqgate.dialect.type.SqlType;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;

/**
 * Parses GoogleSQL. Every method throws {@link SyntaxException} for text that is not what it reads,
 * or that nests deeper than {@link ParseRun#MAX_BRACKETS} brackets or {@link ParseRun#MAX_DEPTH}
 * levels.
 */
public final class GoogleSql {
  private GoogleSql() {}

  /** Any number of statements, separated by semicolons. */
  public static Script parseScript(String sql) {
    return new StatementBuilder(sql).script(parse(sql, GoogleSqlParser::script));
  }

  public static Query parseQuery(String sql) {
    return new QueryBuilder().query(parse(sql, GoogleSqlParser::wholeQuery).query());
  }

  public static Expression parseExpression(String sql) {
    return new QueryBuilder().expression(parse(sql, GoogleSqlParser::wholeExpression).expression());
  }

  /** A type such as {@code ARRAY<STRUCT<a NUMERIC(10, 2)>>}. */
  public static SqlType parseType(String sql) {
    return TypeBuilder.type(parse(sql, GoogleSqlParser::wholeType).type());
  }

  private static <T extends ParserRuleContext> T parse(
      String sql, Function<GoogleSqlParser, T> rule) {
    try {
      return ParseRun.parse(sql, new TokenScanner(sql), GoogleSqlParser::new, rule);
    } catch (SyntaxException e) {
      throw UnsupportedSyntax.explain(sql, e);
    }
  }
}

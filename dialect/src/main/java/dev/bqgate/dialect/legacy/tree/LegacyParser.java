package dev.bqgate.dialect.legacy.tree;

import static dev.bqgate.dialect.syntax.parser.Builders.each;
import static dev.bqgate.dialect.syntax.parser.Builders.keyword;
import static dev.bqgate.dialect.syntax.parser.Builders.optional;

import dev.bqgate.dialect.legacy.grammar.LegacySqlParser;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.AliasedSourceContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.DateRangeContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.ExpressionContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.ExpressionsContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.FlattenContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.FromContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.GroupByContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.ItemContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.JoinedContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.OmitContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.OrderByContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.ParenthesizedSourceContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.PathContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.QueryContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.SourceContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.StatementContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.SubqueryContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.TableContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.TableFunctionContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.TableQueryContext;
import dev.bqgate.dialect.legacy.grammar.LegacySqlParser.WholeExpressionContext;
import dev.bqgate.dialect.legacy.report.Notes;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.schema.TablePath;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Item;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Omit;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Selected;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Sort;
import dev.bqgate.dialect.legacy.tree.LegacyQuery.Star;
import dev.bqgate.dialect.legacy.tree.LegacySource.Aliased;
import dev.bqgate.dialect.legacy.tree.LegacySource.DateRange;
import dev.bqgate.dialect.legacy.tree.LegacySource.Derived;
import dev.bqgate.dialect.legacy.tree.LegacySource.Flatten;
import dev.bqgate.dialect.legacy.tree.LegacySource.JavaScript;
import dev.bqgate.dialect.legacy.tree.LegacySource.Join;
import dev.bqgate.dialect.legacy.tree.LegacySource.Table;
import dev.bqgate.dialect.legacy.tree.LegacySource.TableQuery;
import dev.bqgate.dialect.legacy.tree.LegacySource.Union;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.SyntaxException;
import dev.bqgate.dialect.syntax.TokenScanner;
import dev.bqgate.dialect.syntax.parser.ParseRun;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.FromItem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Parses legacy SQL into its tree. Text that is not legacy SQL gives a {@link SyntaxException}. */
public final class LegacyParser {

  /** BigQuery nests records 15 deep, and each join can add a qualifier. */
  private static final int MAX_DOTS = 32;

  private final Notes notes;
  private final @Nullable Position anchor;
  private final boolean inFilter;

  private final LegacyExpressionBuilder expressions;

  private LegacyParser(Notes notes, @Nullable Position anchor, boolean inFilter) {
    this.inFilter = inFilter;
    this.notes = notes;
    this.anchor = anchor;

    this.expressions = new LegacyExpressionBuilder(this, notes);
  }

  /**
   * Parses a query.
   *
   * @param anchor for the text of a view, where the view is named; all its nodes get that position
   */
  public static LegacyStatement parse(String sql, @Nullable Position anchor, Notes notes) {
    StatementContext tree = run(sql, LegacySqlParser::statement);
    if (tree.second != null) {
      throw new TranslationException(
          "Legacy SQL has no scripts. Give each query by itself, or start a GoogleSQL script with #standardSQL",
          anchor == null ? ParseRun.at(tree.second) : anchor);
    }
    return new LegacyStatement(
        new LegacyParser(notes, anchor, false).query(tree.query()), tree.ignoreCase != null);
  }

  /** Whether the text fits the grammar, whether or not it can be translated. */
  public static boolean accepts(String sql) {
    try {
      return run(sql, LegacySqlParser::statement).second == null;
    } catch (SyntaxException e) {
      return false;
    }
  }

  private static <T extends ParserRuleContext> T run(
      String sql, Function<LegacySqlParser, T> rule) {
    return ParseRun.parse(sql, TokenScanner.legacy(sql), LegacySqlParser::new, rule);
  }

  Position at(ParserRuleContext context) {
    return anchor == null ? ParseRun.at(context) : anchor;
  }

  LegacyQuery query(QueryContext context) {
    OmitContext omit = context.omit();
    GroupByContext groupBy = context.groupBy();
    return new LegacyQuery(
        at(context),
        each(context.item(), this::item),
        optional(context.from(), this::from),
        optional(context.where(), where -> expressions.visit(where.expression())),
        omit == null
            ? null
            : new Omit(at(omit), node(omit.path()), expressions.visit(omit.expression())),
        groupBy == null ? List.of() : expressions.list(groupBy.expressions()),
        groupBy != null && groupBy.rollup != null,
        optional(context.having, expressions::visit),
        orderBy(context.orderBy()),
        optional(
            context.limit,
            limit -> expressions.integer(limit.getText(), Position.NONE, at(context))),
        optional(
            context.offset,
            offset -> expressions.integer(offset.getText(), Position.NONE, at(context))));
  }

  private Item item(ItemContext context) {
    if (context.expression() == null) {
      return new Star(at(context), optional(context.path(), this::path));
    }
    return new Selected(
        at(context),
        expressions.item(context.expression()),
        optional(context.alias(), alias -> path(alias.path())));
  }

  List<Sort> orderBy(@Nullable OrderByContext context) {
    return context == null
        ? List.of()
        : each(
            context.sortKey(),
            key -> new Sort(at(key), expressions.visit(key.expression()), key.descending != null));
  }

  String path(PathContext context) {
    String path = String.join(".", each(context.name(), this::unbracket));
    if (path.chars().filter(c -> c == '.').count() > MAX_DOTS
        || path.startsWith(".")
        || path.endsWith(".")
        || path.contains("..")) {
      throw new TranslationException(
          "A name cannot have an empty part, or more than " + MAX_DOTS + " dots", at(context));
    }
    return path;
  }

  /** Null for the keyword RECORD. */
  @Nullable String node(PathContext context) {
    return context.getText().equalsIgnoreCase("RECORD") ? null : path(context);
  }

  private String unbracket(ParserRuleContext context) {
    String text = context.getText();
    if (text.startsWith("`")) {
      throw new SyntaxException(
          "Legacy SQL quotes names with [brackets], not backticks", ParseRun.at(context));
    }
    String name = text.startsWith("[") ? text.substring(1, text.length() - 1).strip() : text;
    if (name.isEmpty()) {
      throw new SyntaxException("Invalid empty identifier", ParseRun.at(context));
    }
    return name;
  }

  private LegacySource from(FromContext context) {
    List<LegacySource> parts = each(context.joined(), this::joined);
    return parts.size() == 1 ? parts.get(0) : new Union(at(context), parts);
  }

  private LegacySource joined(JoinedContext context) {
    LegacySource right = aliased(context.aliasedSource());
    if (context.joined() == null) {
      return right;
    }
    FromItem.JoinKind kind =
        keyword(
            context.kind, context.outer == null ? FromItem.JoinKind.INNER : FromItem.JoinKind.FULL);
    if ((kind == FromItem.JoinKind.CROSS) != (context.expression() == null)) {
      throw new TranslationException(
          "CROSS JOIN takes no ON clause, and every other join needs one", right.at());
    }
    return new Join(
        at(context),
        kind,
        joined(context.joined()),
        right,
        optional(context.expression(), expressions::visit));
  }

  private LegacySource aliased(AliasedSourceContext context) {
    LegacySource source = source(context.source());
    return context.alias() == null
        ? source
        : new Aliased(at(context), source, path(context.alias().path()));
  }

  private LegacySource source(SourceContext context) {
    Position at = at(context);
    if (context instanceof TableContext table) {
      String[] nameAndDecorator = unbracket(table.tableName()).split("(?=[@$])", 2);
      return new Table(
          at,
          TablePath.parse(nameAndDecorator[0]),
          nameAndDecorator.length > 1 ? nameAndDecorator[1] : "");
    }
    if (context instanceof SubqueryContext subquery) {
      return new Derived(at, query(subquery.query()));
    }
    if (context instanceof ParenthesizedSourceContext parenthesized) {
      return from(parenthesized.from());
    }
    if (context instanceof FlattenContext flatten) {
      String field = flatten.path() == null ? takeField(flatten.query()) : path(flatten.path());
      return new Flatten(at, argument(flatten.aliasedSource(), flatten.query()), field);
    }
    if (context instanceof DateRangeContext range) {
      return new DateRange(
          at,
          TablePath.parse(unbracket(range.tableName())),
          expressions.visit(range.expression(0)),
          expressions.visit(range.expression(1)),
          range.strict != null);
    }
    if (context instanceof TableQueryContext query) {
      String dataset = unbracket(query.tableName());
      return new TableQuery(
          at,
          TablePath.parse(dataset.endsWith(".") ? dataset : dataset + "."),
          embedded(query.STRING().getText(), at));
    }
    return tableFunction((TableFunctionContext) context);
  }

  /** In {@code FLATTEN(SELECT … FROM t, field)}, the query's last list has swallowed the field. */
  private String takeField(QueryContext query) {
    ParseTree clause = query.getChild(query.getChildCount() - 1);
    if (clause instanceof GroupByContext groupBy && groupBy.rollup == null) {
      clause = groupBy.expressions();
    }
    if ((clause instanceof FromContext
            || clause instanceof ExpressionsContext
            || clause instanceof OrderByContext)
        && clause.getChild(clause.getChildCount() - 1) instanceof ParserRuleContext last
        && last != ((ParserRuleContext) clause).getChild(ParserRuleContext.class, 0)) {
      int tokens = last.getStop().getTokenIndex() - last.getStart().getTokenIndex() + 1;
      String field = last.getText();
      if (field.matches("[\\w.]+") && tokens == 2 * field.split("\\.", -1).length - 1) {
        ((ParserRuleContext) clause).removeLastChild();
        return field;
      }
    }
    throw new TranslationException("Expected FLATTEN((query), field)", at(query));
  }

  private LegacySource argument(@Nullable AliasedSourceContext source, QueryContext query) {
    return source != null ? aliased(source) : new Derived(at(query), query(query));
  }

  private LegacyExpression embedded(String literal, Position at) {
    if (inFilter) {
      throw new TranslationException(
          "The filter of TABLE_QUERY cannot hold another TABLE_QUERY", at);
    }
    try {
      WholeExpressionContext tree =
          run(LegacyStrings.decode(literal, at, notes), LegacySqlParser::wholeExpression);
      return new LegacyParser(notes, at, true).expressions.visit(tree.expression());
    } catch (SyntaxException e) {
      throw new TranslationException(
          "The filter of TABLE_QUERY is not an expression: " + e.problem(), at);
    }
  }

  private LegacySource tableFunction(TableFunctionContext context) {
    Position at = at(context);
    if (!context.WORD().getText().equalsIgnoreCase("js")) {
      throw new TranslationException(
          "The user-defined function "
              + context.WORD().getText()
              + " is declared outside the query. Write it inline as js(source, columns, 'schema', 'code'), or as a GoogleSQL function",
          at);
    }
    List<LegacyExpression.Name> columns = new ArrayList<>();
    List<String> strings = new ArrayList<>();
    for (ExpressionContext argument : context.expression()) {
      LegacyExpression value = expressions.visit(argument);
      if (value instanceof LegacyExpression.Name column) {
        columns.add(column);
      } else if (value instanceof LegacyExpression.Literal literal
          && literal.value() instanceof Expression.StringLiteral text) {
        strings.add(text.value());
      }
    }
    if (columns.isEmpty()
        || strings.size() != 2
        || columns.size() + 2 != context.expression().size()) {
      throw new TranslationException("Expected js(source, column, ..., 'schema', 'code')", at);
    }
    return new JavaScript(
        at,
        argument(context.aliasedSource(), context.query()),
        columns,
        strings.get(0),
        strings.get(1));
  }
}

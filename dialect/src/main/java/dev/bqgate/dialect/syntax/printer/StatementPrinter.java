package dev.bqgate.dialect.syntax.printer;

import static dev.bqgate.dialect.syntax.printer.DdlPrinter.createClause;
import static dev.bqgate.dialect.syntax.printer.DdlPrinter.elements;
import static dev.bqgate.dialect.syntax.printer.DdlPrinter.ifExists;
import static dev.bqgate.dialect.syntax.printer.DdlPrinter.layout;
import static dev.bqgate.dialect.syntax.printer.DdlPrinter.options;
import static dev.bqgate.dialect.syntax.printer.DdlPrinter.optionsIfAny;
import static dev.bqgate.dialect.syntax.printer.DdlPrinter.parameters;
import static dev.bqgate.dialect.syntax.printer.Doc.HARD_LINE;
import static dev.bqgate.dialect.syntax.printer.Doc.LINE;
import static dev.bqgate.dialect.syntax.printer.Doc.bracket;
import static dev.bqgate.dialect.syntax.printer.Doc.clause;
import static dev.bqgate.dialect.syntax.printer.Doc.commas;
import static dev.bqgate.dialect.syntax.printer.Doc.group;
import static dev.bqgate.dialect.syntax.printer.Doc.ifPresent;
import static dev.bqgate.dialect.syntax.printer.Doc.indent;
import static dev.bqgate.dialect.syntax.printer.Doc.join;
import static dev.bqgate.dialect.syntax.printer.Doc.seq;
import static dev.bqgate.dialect.syntax.printer.Doc.text;
import static dev.bqgate.dialect.syntax.printer.Doc.tuple;
import static dev.bqgate.dialect.syntax.printer.Doc.when;
import static dev.bqgate.dialect.syntax.printer.Doc.words;
import static dev.bqgate.dialect.syntax.printer.Names.alias;
import static dev.bqgate.dialect.syntax.printer.Names.name;
import static dev.bqgate.dialect.syntax.printer.Names.names;
import static dev.bqgate.dialect.syntax.printer.Names.object;
import static dev.bqgate.dialect.syntax.printer.Names.path;
import static dev.bqgate.dialect.syntax.printer.QueryPrinter.filter;

import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.syntax.TypeNames;
import dev.bqgate.dialect.syntax.statement.Assignment;
import dev.bqgate.dialect.syntax.statement.MergeAction;
import dev.bqgate.dialect.syntax.statement.Statement;
import dev.bqgate.dialect.syntax.statement.Statement.Alter;
import dev.bqgate.dialect.syntax.statement.Statement.Assert;
import dev.bqgate.dialect.syntax.statement.Statement.Block;
import dev.bqgate.dialect.syntax.statement.Statement.Break;
import dev.bqgate.dialect.syntax.statement.Statement.CallProcedure;
import dev.bqgate.dialect.syntax.statement.Statement.Continue;
import dev.bqgate.dialect.syntax.statement.Statement.CreateExternalTable;
import dev.bqgate.dialect.syntax.statement.Statement.CreateFunction;
import dev.bqgate.dialect.syntax.statement.Statement.CreateProcedure;
import dev.bqgate.dialect.syntax.statement.Statement.CreateRowAccessPolicy;
import dev.bqgate.dialect.syntax.statement.Statement.CreateSchema;
import dev.bqgate.dialect.syntax.statement.Statement.CreateTable;
import dev.bqgate.dialect.syntax.statement.Statement.CreateView;
import dev.bqgate.dialect.syntax.statement.Statement.Declare;
import dev.bqgate.dialect.syntax.statement.Statement.Delete;
import dev.bqgate.dialect.syntax.statement.Statement.Drop;
import dev.bqgate.dialect.syntax.statement.Statement.DropRowAccessPolicy;
import dev.bqgate.dialect.syntax.statement.Statement.ExecuteImmediate;
import dev.bqgate.dialect.syntax.statement.Statement.ExportData;
import dev.bqgate.dialect.syntax.statement.Statement.ForEach;
import dev.bqgate.dialect.syntax.statement.Statement.If;
import dev.bqgate.dialect.syntax.statement.Statement.InsertQuery;
import dev.bqgate.dialect.syntax.statement.Statement.InsertValues;
import dev.bqgate.dialect.syntax.statement.Statement.Loop;
import dev.bqgate.dialect.syntax.statement.Statement.Merge;
import dev.bqgate.dialect.syntax.statement.Statement.MergeClause;
import dev.bqgate.dialect.syntax.statement.Statement.OriginKind;
import dev.bqgate.dialect.syntax.statement.Statement.QueryStatement;
import dev.bqgate.dialect.syntax.statement.Statement.Raise;
import dev.bqgate.dialect.syntax.statement.Statement.Return;
import dev.bqgate.dialect.syntax.statement.Statement.SetVariables;
import dev.bqgate.dialect.syntax.statement.Statement.TableOrigin;
import dev.bqgate.dialect.syntax.statement.Statement.Transaction;
import dev.bqgate.dialect.syntax.statement.Statement.Truncate;
import dev.bqgate.dialect.syntax.statement.Statement.Update;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.ObjectName;
import dev.bqgate.dialect.syntax.tree.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints statements. */
final class StatementPrinter implements Statement.Visitor<Doc> {
  private static final StatementPrinter INSTANCE = new StatementPrinter();

  private StatementPrinter() {}

  static Doc print(Statement statement) {
    return group(statement.accept(INSTANCE));
  }

  @Override
  public Doc visit(QueryStatement node) {
    return QueryPrinter.broken(node.query());
  }

  @Override
  public Doc visit(InsertValues node) {
    return seq(
        insertInto(node.table(), node.columns()),
        clause("VALUES", commas(node.rows(), StatementPrinter::row)));
  }

  @Override
  public Doc visit(InsertQuery node) {
    return seq(insertInto(node.table(), node.columns()), LINE, QueryPrinter.broken(node.query()));
  }

  @Override
  public Doc visit(Update node) {
    return seq(
        "UPDATE ",
        object(node.table()),
        alias(node.alias()),
        assignments(node.assignments()),
        ifPresent(node.from(), from -> seq(LINE, "FROM ", FromPrinter.print(from))),
        filter("WHERE", node.where()));
  }

  @Override
  public Doc visit(Delete node) {
    return seq(
        "DELETE FROM ", object(node.table()), alias(node.alias()), filter("WHERE", node.where()));
  }

  @Override
  public Doc visit(Truncate node) {
    return seq("TRUNCATE TABLE ", object(node.table()));
  }

  @Override
  public Doc visit(Merge node) {
    return seq(
        "MERGE INTO ",
        object(node.table()),
        alias(node.alias()),
        LINE,
        "USING ",
        FromPrinter.source(node.source()),
        filter("ON", node.on()),
        LINE,
        join(LINE, node.clauses(), StatementPrinter::mergeClause));
  }

  @Override
  public Doc visit(CreateSchema node) {
    return seq(
        createClause(node.mode(), "SCHEMA", object(node.name())), optionsIfAny(node.options()));
  }

  @Override
  public Doc visit(CreateTable node) {
    TableOrigin origin = node.origin();
    boolean snapshot = origin != null && origin.kind() == OriginKind.SNAPSHOT;
    return seq(
        createClause(
            node.mode(),
            snapshot ? "SNAPSHOT TABLE" : node.temporary() ? "TEMP TABLE" : "TABLE",
            object(node.name())),
        elements(node.columns(), node.constraints()),
        ifPresent(
            origin,
            from ->
                seq(
                    LINE,
                    snapshot ? "CLONE " : from.kind() + " ",
                    object(from.table()),
                    FromPrinter.asOf(from.asOf()))),
        layout(node.partitionBy(), node.clusterBy(), node.options()),
        ifPresent(node.query(), StatementPrinter::asQuery));
  }

  @Override
  public Doc visit(CreateExternalTable node) {
    return seq(
        createClause(node.mode(), "EXTERNAL TABLE", object(node.name())),
        elements(node.columns(), List.of()),
        LINE,
        options(node.options()));
  }

  @Override
  public Doc visit(CreateView node) {
    return seq(
        createClause(
            node.mode(), node.materialized() ? "MATERIALIZED VIEW" : "VIEW", object(node.name())),
        names(node.columns()),
        layout(node.partitionBy(), node.clusterBy(), node.options()),
        asQuery(node.query()));
  }

  @Override
  public Doc visit(CreateFunction node) {
    return seq(
        createClause(
            node.mode(), node.temporary() ? "TEMP FUNCTION" : "FUNCTION", object(node.name())),
        parameters(node.parameters()),
        ifPresent(node.returns(), type -> text(" RETURNS " + TypeNames.declared(type))),
        ifPresent(node.language(), language -> text(" LANGUAGE " + name(language))),
        optionsIfAny(node.options()),
        " AS ",
        node.language() == null
            ? bracket("(", expression(node.body()), ")")
            : DdlPrinter.code(node.bodyText()));
  }

  @Override
  public Doc visit(CreateProcedure node) {
    return seq(
        createClause(node.mode(), "PROCEDURE", object(node.name())),
        parameters(node.parameters()),
        optionsIfAny(node.options()),
        LINE,
        print(node.body()));
  }

  @Override
  public Doc visit(CreateRowAccessPolicy node) {
    return seq(
        createClause(node.mode(), "ROW ACCESS POLICY", text(name(node.name()))),
        " ON ",
        object(node.table()),
        when(
            !node.grantees().isEmpty(),
            seq(LINE, "GRANT TO ", tuple(node.grantees(), Literals::string))),
        LINE,
        bracket("FILTER USING (", expression(node.filter()), ")"));
  }

  @Override
  public Doc visit(DropRowAccessPolicy node) {
    return seq(
        node.name() == null
            ? "DROP ALL ROW ACCESS POLICIES"
            : "DROP ROW ACCESS POLICY" + ifExists(node.ifExists()) + name(node.name()),
        " ON ",
        object(node.table()));
  }

  @Override
  public Doc visit(Drop node) {
    return seq(
        "DROP ",
        words(node.kind()),
        ifExists(node.ifExists()),
        object(node.name()),
        when(node.cascade(), " CASCADE"));
  }

  @Override
  public Doc visit(Alter node) {
    return group(
        "ALTER ",
        words(node.kind()),
        ifExists(node.ifExists()),
        object(node.name()),
        indent(LINE, commas(node.actions(), DdlPrinter::action)));
  }

  @Override
  public Doc visit(ExportData node) {
    return seq("EXPORT DATA ", options(node.options()), asQuery(node.query()));
  }

  @Override
  public Doc visit(Transaction node) {
    return text(node.step() + " TRANSACTION");
  }

  @Override
  public Doc visit(Declare node) {
    return seq(
        "DECLARE ",
        join(", ", node.names(), Names::name),
        ifPresent(node.type(), type -> text(" " + TypeNames.declared(type))),
        after(" DEFAULT ", node.initial()));
  }

  @Override
  public Doc visit(SetVariables node) {
    return seq(
        "SET ",
        node.targets().size() == 1 ? expression(node.targets().get(0)) : row(node.targets()),
        after(" = ", node.value()));
  }

  @Override
  public Doc visit(Block node) {
    return seq(
        label(node.label()),
        "BEGIN",
        body(node.body()),
        ifPresent(node.handler(), handler -> seq("EXCEPTION WHEN ERROR THEN", body(handler))),
        "END");
  }

  @Override
  public Doc visit(If node) {
    return seq(
        "IF ",
        join(
            "ELSEIF ",
            node.branches(),
            branch -> seq(expression(branch.condition()), " THEN", body(branch.body()))),
        when(!node.otherwise().isEmpty(), seq("ELSE", body(node.otherwise()))),
        "END IF");
  }

  @Override
  public Doc visit(Loop node) {
    String keyword =
        node.whileCondition() != null ? "WHILE" : node.untilCondition() != null ? "REPEAT" : "LOOP";
    return seq(
        label(node.label()),
        keyword,
        ifPresent(node.whileCondition(), condition -> seq(" ", expression(condition), " DO")),
        body(node.body()),
        ifPresent(node.untilCondition(), condition -> seq("UNTIL ", expression(condition), " ")),
        "END " + keyword);
  }

  @Override
  public Doc visit(ForEach node) {
    return seq(
        label(node.label()),
        "FOR ",
        name(node.variable()),
        " IN ",
        QueryPrinter.parenthesized(node.query()),
        " DO",
        body(node.body()),
        "END FOR");
  }

  @Override
  public Doc visit(Break node) {
    return seq("BREAK", ifPresent(node.label(), label -> text(" " + name(label))));
  }

  @Override
  public Doc visit(Continue node) {
    return seq("CONTINUE", ifPresent(node.label(), label -> text(" " + name(label))));
  }

  @Override
  public Doc visit(Return node) {
    return text("RETURN");
  }

  @Override
  public Doc visit(Raise node) {
    return seq("RAISE", after(" USING MESSAGE = ", node.message()));
  }

  @Override
  public Doc visit(Assert node) {
    return seq(
        after("ASSERT ", node.condition()),
        ifPresent(node.description(), description -> text(" AS " + Literals.string(description))));
  }

  @Override
  public Doc visit(CallProcedure node) {
    return seq("CALL ", object(node.name()), row(node.arguments()));
  }

  @Override
  public Doc visit(ExecuteImmediate node) {
    return seq(
        after("EXECUTE IMMEDIATE ", node.sql()),
        when(!node.into().isEmpty(), clause("INTO", commas(node.into(), Names::name))),
        when(!node.using().isEmpty(), clause("USING", commas(node.using(), QueryPrinter::item))));
  }

  private static Doc expression(Expression expression) {
    return ExpressionPrinter.print(expression);
  }

  private static Doc after(String keywords, @Nullable Expression expression) {
    return ifPresent(expression, given -> seq(keywords, expression(given)));
  }

  private static Doc row(List<Expression> values) {
    return tuple(values, ExpressionPrinter::print);
  }

  private static Doc insertInto(ObjectName table, List<String> columns) {
    return seq("INSERT INTO ", object(table), names(columns));
  }

  private static Doc assignments(List<Assignment> assignments) {
    return clause(
        "SET", commas(assignments, one -> after(path(one.target()) + " = ", one.value())));
  }

  private static Doc asQuery(Query query) {
    return seq(" AS", LINE, QueryPrinter.broken(query));
  }

  private static Doc mergeClause(MergeClause clause) {
    Doc action = text("DELETE");
    if (clause.action() instanceof MergeAction.Update update) {
      action = seq("UPDATE", assignments(update.assignments()));
    } else if (clause.action() instanceof MergeAction.Insert insert) {
      action =
          seq(
              "INSERT",
              names(insert.columns()),
              insert.values() == null ? " ROW" : seq(LINE, "VALUES ", row(insert.values())));
    }
    return group(
        "WHEN ",
        words(clause.match()),
        after(" AND ", clause.condition()),
        " THEN",
        indent(LINE, action));
  }

  private static Doc label(@Nullable String label) {
    return ifPresent(label, given -> text(name(given) + ": "));
  }

  private static Doc body(List<Statement> statements) {
    return seq(
        indent(join("", statements, statement -> seq(HARD_LINE, print(statement), ";"))),
        HARD_LINE);
  }
}

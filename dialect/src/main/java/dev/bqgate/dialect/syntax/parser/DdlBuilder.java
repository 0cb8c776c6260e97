package dev.bqgate.dialect.syntax.parser;

import static dev.bqgate.dialect.syntax.parser.Builders.each;
import static dev.bqgate.dialect.syntax.parser.Builders.keyword;
import static dev.bqgate.dialect.syntax.parser.Builders.optional;
import static dev.bqgate.dialect.syntax.parser.Builders.upper;
import static dev.bqgate.dialect.syntax.parser.Contexts.literal;
import static dev.bqgate.dialect.syntax.parser.Contexts.name;
import static dev.bqgate.dialect.syntax.parser.Contexts.names;
import static dev.bqgate.dialect.syntax.parser.Contexts.objectName;
import static dev.bqgate.dialect.syntax.parser.Contexts.string;
import static dev.bqgate.dialect.syntax.parser.ParseRun.at;

import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.SyntaxException;
import dev.bqgate.dialect.syntax.UnsupportedSyntaxException;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlBaseVisitor;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.AddColumnContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.AddConstraintContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.AlterActionContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.AlterColumnContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.AlterContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.ColumnAttributeContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.ColumnContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.ConstraintContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.CreateContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.CreateExternalTableContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.CreateFunctionContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.CreatePolicyContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.CreateProcedureContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.CreateSchemaContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.CreateTableContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.CreateViewContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.DropColumnContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.DropConstraintContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.DropContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.DropPolicyContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.ExportDataContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.IdentifierContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.IfNotExistsContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.ObjectKindContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.OptionListContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.ParametersContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.ReferenceContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.RenameColumnContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.RenameToContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.SetOptionsContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.TableElementContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.TableElementsContext;
import dev.bqgate.dialect.syntax.statement.AlterAction;
import dev.bqgate.dialect.syntax.statement.ColumnDefinition;
import dev.bqgate.dialect.syntax.statement.Constraint;
import dev.bqgate.dialect.syntax.statement.CreateMode;
import dev.bqgate.dialect.syntax.statement.ObjectKind;
import dev.bqgate.dialect.syntax.statement.Option;
import dev.bqgate.dialect.syntax.statement.RoutineParameter;
import dev.bqgate.dialect.syntax.statement.Statement;
import dev.bqgate.dialect.syntax.statement.Statement.Alter;
import dev.bqgate.dialect.syntax.statement.Statement.CreateExternalTable;
import dev.bqgate.dialect.syntax.statement.Statement.CreateFunction;
import dev.bqgate.dialect.syntax.statement.Statement.CreateProcedure;
import dev.bqgate.dialect.syntax.statement.Statement.CreateRowAccessPolicy;
import dev.bqgate.dialect.syntax.statement.Statement.CreateSchema;
import dev.bqgate.dialect.syntax.statement.Statement.CreateTable;
import dev.bqgate.dialect.syntax.statement.Statement.CreateView;
import dev.bqgate.dialect.syntax.statement.Statement.Drop;
import dev.bqgate.dialect.syntax.statement.Statement.DropRowAccessPolicy;
import dev.bqgate.dialect.syntax.statement.Statement.ExportData;
import dev.bqgate.dialect.syntax.statement.Statement.OriginKind;
import dev.bqgate.dialect.syntax.statement.Statement.TableOrigin;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.type.Field;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Builds DDL statements from their parse trees. */
final class DdlBuilder extends GoogleSqlBaseVisitor<Statement> {
  private final StatementBuilder statements;
  private final QueryBuilder queries;

  DdlBuilder(StatementBuilder statements, QueryBuilder queries) {
    this.statements = statements;
    this.queries = queries;
  }

  @Override
  public Statement visitCreateSchema(CreateSchemaContext context) {

    return new CreateSchema(
        at(context),
        mode(context.create(), context.ifNotExists()),
        objectName(context.objectName()),
        options(context.optionList()));
  }

  @Override
  public Statement visitCreateTable(CreateTableContext context) {

    List<Constraint> constraints = new ArrayList<>();
    List<ColumnDefinition> columns = columns(context.tableElements(), constraints);
    return new CreateTable(
        at(context),
        mode(context.create(), context.ifNotExists()),
        context.create().temporary != null,
        objectName(context.objectName(0)),
        columns,
        List.copyOf(constraints),
        optional(context.layout().expression(), queries::expression),
        each(context.layout().identifier(), Contexts::name),
        options(context.layout().optionList()),
        context.origin == null ? null : origin(context),
        optional(context.query(), queries::query));
  }

  private TableOrigin origin(CreateTableContext context) {
    return new TableOrigin(
        at(context.origin),
        context.snapshot != null ? OriginKind.SNAPSHOT : keyword(context.origin, OriginKind.LIKE),
        objectName(context.objectName(1)),
        optional(context.asOf(), asOf -> queries.expression(asOf.expression())));
  }

  @Override
  public Statement visitCreateExternalTable(CreateExternalTableContext context) {
    return new CreateExternalTable(
        at(context),
        mode(context.create(), context.ifNotExists()),
        objectName(context.objectName()),
        columns(context.tableElements(), new ArrayList<>()),
        options(context.optionList()));
  }

  @Override
  public Statement visitCreateView(CreateViewContext context) {
    return new CreateView(
        at(context),
        mode(context.create(), context.ifNotExists()),
        context.materialized != null,
        objectName(context.objectName()),
        names(context.names()),
        optional(context.layout().expression(), queries::expression),
        each(context.layout().identifier(), Contexts::name),
        options(context.layout().optionList()),
        queries.query(context.query()),
        statements.source(context.query()));
  }

  @Override
  public Statement visitCreateFunction(CreateFunctionContext context) {
    boolean code = context.code != null;
    return new CreateFunction(
        at(context),
        mode(context.create(), context.ifNotExists()),
        context.create().temporary != null,
        objectName(context.objectName()),
        parameters(context.parameters()),
        optional(context.type(), TypeBuilder::type),
        optional(context.identifier(), Contexts::name),
        options(context.optionList(0)),
        code
            ? new Expression.StringLiteral(at(context.code), string(context.code))
            : queries.expression(context.expression()),
        code ? string(context.code) : statements.source(context.expression()));
  }

  @Override
  public Statement visitCreateProcedure(CreateProcedureContext context) {
    return new CreateProcedure(
        at(context),
        mode(context.create(), context.ifNotExists()),
        objectName(context.objectName()),
        parameters(context.parameters()),
        options(context.optionList()),
        statements.block(null, context.block()),
        statements.source(context.block()));
  }

  @Override
  public Statement visitCreatePolicy(CreatePolicyContext context) {
    return new CreateRowAccessPolicy(
        at(context),
        mode(context.create(), context.ifNotExists()),
        name(context.identifier()),
        objectName(context.objectName()),
        each(context.strings(), Contexts::string),
        queries.expression(context.expression()));
  }

  @Override
  public Statement visitDropPolicy(DropPolicyContext context) {
    return new DropRowAccessPolicy(
        at(context),
        optional(context.identifier(), Contexts::name),
        context.ifExists() != null,
        objectName(context.objectName()));
  }

  @Override
  public Statement visitDrop(DropContext context) {
    return new Drop(
        at(context),
        kind(context.objectKind()),
        context.ifExists() != null,
        objectName(context.objectName()),
        context.cascade != null);
  }

  @Override
  public Statement visitAlter(AlterContext context) {
    return new Alter(
        at(context),
        kind(context.objectKind()),
        context.ifExists() != null,
        objectName(context.objectName()),
        each(context.alterAction(), this::action));
  }

  @Override
  public Statement visitExportData(ExportDataContext context) {
    return new ExportData(
        at(context), options(context.optionList()), queries.query(context.query()));
  }

  private AlterAction action(AlterActionContext context) {
    Position at = at(context);
    if (context instanceof SetOptionsContext set) {
      return new AlterAction.SetOptions(at, options(set.optionList()));
    }
    if (context instanceof AddColumnContext add) {
      List<Constraint> keys = new ArrayList<>();
      ColumnDefinition column = column(add.column(), keys);
      if (!keys.isEmpty()) {
        throw new UnsupportedSyntaxException("A key in ADD COLUMN", at);
      }
      return new AlterAction.AddColumn(at, column, add.ifNotExists() != null);
    }
    if (context instanceof AddConstraintContext add) {
      return new AlterAction.AddConstraint(
          at, constraint(add.constraint()), add.constraint().ifNotExists() != null);
    }
    if (context instanceof DropColumnContext drop) {
      return new AlterAction.DropColumn(at, name(drop.identifier()), drop.ifExists() != null);
    }
    if (context instanceof DropConstraintContext drop) {
      return new AlterAction.DropConstraint(
          at, optional(drop.identifier(), Contexts::name), drop.ifExists() != null);
    }
    if (context instanceof RenameColumnContext rename) {
      return new AlterAction.RenameColumn(
          at, name(rename.identifier(0)), rename.ifExists() != null, name(rename.identifier(1)));
    }
    if (context instanceof RenameToContext rename) {
      return new AlterAction.RenameTo(at, objectName(rename.objectName()));
    }
    return alterColumn((AlterColumnContext) context);
  }

  private AlterAction alterColumn(AlterColumnContext context) {
    Position at = at(context);
    String column = name(context.identifier());
    boolean ifExists = context.ifExists() != null;
    if (context.type() != null) {
      return new AlterAction.SetColumnType(at, column, ifExists, TypeBuilder.type(context.type()));
    }
    if (context.optionList() != null) {
      return new AlterAction.SetColumnOptions(at, column, ifExists, options(context.optionList()));
    }
    return context.notNull != null
        ? new AlterAction.DropNotNull(at, column, ifExists)
        : new AlterAction.SetColumnDefault(
            at, column, ifExists, optional(context.expression(), queries::expression));
  }

  /** Returns the columns, and adds the keys to {@code constraints}. */
  private List<ColumnDefinition> columns(
      @Nullable TableElementsContext context, List<Constraint> constraints) {
    List<ColumnDefinition> columns = new ArrayList<>();
    for (TableElementContext element :
        context == null ? List.<TableElementContext>of() : context.tableElement()) {
      if (element.column() != null) {
        columns.add(column(element.column(), constraints));
      } else {
        constraints.add(constraint(element.constraint()));
      }
    }
    return List.copyOf(columns);
  }

  private ColumnDefinition column(ColumnContext context, List<Constraint> constraints) {
    String name = name(context.identifier());
    boolean required = false;
    Expression defaultValue = null;
    String collation = null;
    List<Option> options = List.of();
    for (ColumnAttributeContext attribute : context.columnAttribute()) {
      if (attribute.notNull != null) {
        required = true;
      } else if (attribute.expression() != null) {
        defaultValue = queries.expression(attribute.expression());
      } else if (attribute.STRING() != null) {
        collation = literal(attribute.STRING(), Literals::parseString);
      } else if (attribute.primary != null) {
        constraints.add(new Constraint.PrimaryKey(at(attribute), List.of(name)));
      } else if (attribute.reference() != null) {
        constraints.add(foreignKey(attribute.identifier(), List.of(name), attribute.reference()));
      } else {
        options = options(attribute.optionList());
      }
    }
    Field field = new Field(name, TypeBuilder.type(context.type()), required, null);
    return new ColumnDefinition(at(context), field, defaultValue, collation, options);
  }

  private static Constraint constraint(ConstraintContext context) {
    return context.reference() == null
        ? new Constraint.PrimaryKey(at(context), names(context.names()))
        : foreignKey(context.identifier(), names(context.names()), context.reference());
  }

  private static Constraint foreignKey(
      @Nullable IdentifierContext name, List<String> columns, ReferenceContext reference) {
    return new Constraint.ForeignKey(
        at(reference),
        optional(name, Contexts::name),
        columns,
        objectName(reference.objectName()),
        names(reference.names()));
  }

  private static List<RoutineParameter> parameters(ParametersContext context) {
    return each(
        context.parameter(),
        one ->
            new RoutineParameter(
                at(one),
                keyword(one.direction, RoutineParameter.Mode.IN),
                name(one.identifier()),
                optional(one.type(), TypeBuilder::type)));
  }

  private List<Option> options(@Nullable OptionListContext context) {
    return context == null
        ? List.of()
        : each(
            context.option(),
            one ->
                new Option(at(one), name(one.identifier()), queries.expression(one.expression())));
  }

  private static CreateMode mode(CreateContext create, @Nullable IfNotExistsContext ifNotExists) {
    if (create.replace != null && ifNotExists != null) {
      throw new SyntaxException(
          "CREATE cannot have both OR REPLACE and IF NOT EXISTS", at(ifNotExists));
    }
    return create.replace != null
        ? CreateMode.OR_REPLACE
        : ifNotExists != null ? CreateMode.IF_NOT_EXISTS : CreateMode.CREATE;
  }

  private static ObjectKind kind(ObjectKindContext context) {
    return ObjectKind.valueOf(upper(String.join("_", each(context.children, ParseTree::getText))));
  }
}

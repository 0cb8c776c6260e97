package dev.bqgate.dialect.syntax.printer;

import static dev.bqgate.dialect.syntax.printer.Doc.LINE;
import static dev.bqgate.dialect.syntax.printer.Doc.clause;
import static dev.bqgate.dialect.syntax.printer.Doc.commas;
import static dev.bqgate.dialect.syntax.printer.Doc.ifPresent;
import static dev.bqgate.dialect.syntax.printer.Doc.seq;
import static dev.bqgate.dialect.syntax.printer.Doc.text;
import static dev.bqgate.dialect.syntax.printer.Doc.tuple;
import static dev.bqgate.dialect.syntax.printer.Doc.when;
import static dev.bqgate.dialect.syntax.printer.ExpressionPrinter.operand;
import static dev.bqgate.dialect.syntax.printer.ExpressionPrinter.print;
import static dev.bqgate.dialect.syntax.printer.Names.name;
import static dev.bqgate.dialect.syntax.printer.Names.names;
import static dev.bqgate.dialect.syntax.printer.Names.object;

import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.syntax.TypeNames;
import dev.bqgate.dialect.syntax.statement.AlterAction;
import dev.bqgate.dialect.syntax.statement.ColumnDefinition;
import dev.bqgate.dialect.syntax.statement.Constraint;
import dev.bqgate.dialect.syntax.statement.CreateMode;
import dev.bqgate.dialect.syntax.statement.Option;
import dev.bqgate.dialect.syntax.statement.RoutineParameter;
import dev.bqgate.dialect.syntax.tree.Expression;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints the clauses that DDL statements share. */
final class DdlPrinter {
  private DdlPrinter() {}

  static Doc createClause(CreateMode mode, String kind, Doc name) {
    return seq(
        mode == CreateMode.OR_REPLACE ? "CREATE OR REPLACE " : "CREATE ",
        kind,
        " ",
        when(mode == CreateMode.IF_NOT_EXISTS, "IF NOT EXISTS "),
        name);
  }

  static String ifExists(boolean ifExists) {
    return ifExists ? " IF EXISTS " : " ";
  }

  static Doc elements(List<ColumnDefinition> columns, List<Constraint> constraints) {
    List<Doc> elements = new ArrayList<>();
    columns.forEach(column -> elements.add(column(column)));
    constraints.forEach(constraint -> elements.add(constraint(constraint, false)));
    return when(!elements.isEmpty(), seq(" ", tuple(elements, element -> element)));
  }

  static Doc layout(
      @Nullable Expression partitionBy, List<String> clusterBy, List<Option> options) {
    return seq(
        ifPresent(partitionBy, key -> seq(LINE, "PARTITION BY ", print(key))),
        when(!clusterBy.isEmpty(), clause("CLUSTER BY", commas(clusterBy, Names::name))),
        when(!options.isEmpty(), seq(LINE, options(options))));
  }

  static Doc options(List<Option> options) {
    return seq(
        "OPTIONS ",
        tuple(options, option -> seq(name(option.name()), " = ", print(option.value()))));
  }

  static Doc optionsIfAny(List<Option> options) {
    return when(!options.isEmpty(), seq(" ", options(options)));
  }

  static Doc parameters(List<RoutineParameter> parameters) {
    return tuple(
        parameters,
        parameter ->
            seq(
                when(parameter.mode() != RoutineParameter.Mode.IN, parameter.mode() + " "),
                name(parameter.name()),
                parameter.type() == null
                    ? " ANY TYPE"
                    : " " + TypeNames.declared(parameter.type())));
  }

  static Doc action(AlterAction action) {
    if (action instanceof AlterAction.SetOptions set) {
      return seq("SET ", options(set.options()));
    }
    if (action instanceof AlterAction.AddColumn add) {
      return seq("ADD COLUMN ", when(add.ifNotExists(), "IF NOT EXISTS "), column(add.column()));
    }
    if (action instanceof AlterAction.DropColumn drop) {
      return seq("DROP COLUMN", ifExists(drop.ifExists()), name(drop.column()));
    }
    if (action instanceof AlterAction.RenameColumn rename) {
      return seq(
          "RENAME COLUMN",
          ifExists(rename.ifExists()),
          name(rename.column()),
          " TO ",
          name(rename.newName()));
    }
    if (action instanceof AlterAction.RenameTo rename) {
      return seq("RENAME TO ", object(rename.newName()));
    }
    if (action instanceof AlterAction.AddConstraint add) {
      return seq("ADD ", constraint(add.constraint(), add.ifNotExists()));
    }
    if (action instanceof AlterAction.DropConstraint drop) {
      return drop.name() == null
          ? seq("DROP PRIMARY KEY", when(drop.ifExists(), " IF EXISTS"))
          : seq("DROP CONSTRAINT", ifExists(drop.ifExists()), name(drop.name()));
    }
    if (action instanceof AlterAction.SetColumnType set) {
      return alterColumn(
          set.column(), set.ifExists(), text("SET DATA TYPE " + TypeNames.declared(set.type())));
    }
    if (action instanceof AlterAction.SetColumnOptions set) {
      return alterColumn(set.column(), set.ifExists(), seq("SET ", options(set.options())));
    }
    if (action instanceof AlterAction.SetColumnDefault set) {
      return alterColumn(
          set.column(),
          set.ifExists(),
          set.value() == null ? text("DROP DEFAULT") : seq("SET DEFAULT ", print(set.value())));
    }
    AlterAction.DropNotNull drop = (AlterAction.DropNotNull) action;
    return alterColumn(drop.column(), drop.ifExists(), text("DROP NOT NULL"));
  }

  private static Doc alterColumn(String column, boolean ifExists, Doc change) {
    return seq("ALTER COLUMN", ifExists(ifExists), name(column), " ", change);
  }

  private static Doc column(ColumnDefinition column) {
    return seq(
        name(column.field().name()),
        " " + TypeNames.declared(column.field().type()),
        ifPresent(column.collation(), collation -> text(" COLLATE " + Literals.string(collation))),
        ifPresent(column.defaultValue(), value -> seq(" DEFAULT ", operand(value))),
        when(column.field().required(), " NOT NULL"),
        optionsIfAny(column.options()));
  }

  private static Doc constraint(Constraint constraint, boolean ifNotExists) {
    if (constraint instanceof Constraint.ForeignKey key) {
      return seq(
          ifPresent(
              key.name(),
              name -> seq("CONSTRAINT ", when(ifNotExists, "IF NOT EXISTS "), name(name), " ")),
          "FOREIGN KEY",
          names(key.columns()),
          " REFERENCES ",
          object(key.table()),
          names(key.referenced()),
          " NOT ENFORCED");
    }
    return seq(
        "PRIMARY KEY", names(((Constraint.PrimaryKey) constraint).columns()), " NOT ENFORCED");
  }

  /** The body of a function in another language, with its lines as they are if quoting allows. */
  static String code(String code) {
    boolean verbatim =
        !code.contains("'''")
            && !code.endsWith("'")
            && !code.endsWith("\\")
            && code.chars().noneMatch(c -> Character.isISOControl(c) && c != '\n' && c != '\t');
    return verbatim ? "r'''" + code + "'''" : Literals.string(code);
  }
}

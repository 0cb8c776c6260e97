package dev.bqgate.dialect.syntax.printer;

import static dev.bqgate.dialect.syntax.printer.Doc.LINE;
import static dev.bqgate.dialect.syntax.printer.Doc.bracket;
import static dev.bqgate.dialect.syntax.printer.Doc.commas;
import static dev.bqgate.dialect.syntax.printer.Doc.group;
import static dev.bqgate.dialect.syntax.printer.Doc.ifPresent;
import static dev.bqgate.dialect.syntax.printer.Doc.indent;
import static dev.bqgate.dialect.syntax.printer.Doc.mark;
import static dev.bqgate.dialect.syntax.printer.Doc.seq;
import static dev.bqgate.dialect.syntax.printer.Doc.text;
import static dev.bqgate.dialect.syntax.printer.Doc.tuple;
import static dev.bqgate.dialect.syntax.printer.Doc.when;
import static dev.bqgate.dialect.syntax.printer.Names.alias;
import static dev.bqgate.dialect.syntax.printer.Names.name;
import static dev.bqgate.dialect.syntax.printer.Names.names;
import static dev.bqgate.dialect.syntax.printer.Names.object;

import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.FromItem;
import dev.bqgate.dialect.syntax.tree.FromItem.Derived;
import dev.bqgate.dialect.syntax.tree.FromItem.Join;
import dev.bqgate.dialect.syntax.tree.FromItem.Pivot;
import dev.bqgate.dialect.syntax.tree.FromItem.Sample;
import dev.bqgate.dialect.syntax.tree.FromItem.Table;
import dev.bqgate.dialect.syntax.tree.FromItem.TableFunction;
import dev.bqgate.dialect.syntax.tree.FromItem.Unnest;
import dev.bqgate.dialect.syntax.tree.FromItem.Unpivot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints the sources of a FROM clause. */
final class FromPrinter implements FromItem.Visitor<Doc> {
  private static final FromPrinter INSTANCE = new FromPrinter();

  private FromPrinter() {}

  static Doc print(FromItem item) {
    return seq(mark(item.at()), item.accept(INSTANCE));
  }

  /** The item where a join needs parentheses. */
  static Doc source(FromItem item) {
    return item instanceof Join ? bracket("(", print(item), ")") : print(item);
  }

  static Doc asOf(@Nullable Expression time) {
    return ifPresent(time, given -> seq(" FOR SYSTEM_TIME AS OF ", ExpressionPrinter.print(given)));
  }

  @Override
  public Doc visit(Table node) {
    return seq(object(node.name()), alias(node.alias()), asOf(node.asOf()));
  }

  @Override
  public Doc visit(Derived node) {
    return seq(bracket("(", QueryPrinter.broken(node.query()), ")"), alias(node.alias()));
  }

  @Override
  public Doc visit(Unnest node) {
    return seq(
        bracket("UNNEST(", ExpressionPrinter.print(node.array()), ")"),
        alias(node.alias()),
        when(node.offsetAlias() != null, seq(" WITH OFFSET", alias(node.offsetAlias()))));
  }

  @Override
  public Doc visit(TableFunction node) {
    return seq(
        object(node.name()),
        tuple(node.arguments(), ExpressionPrinter::print),
        alias(node.alias()));
  }

  @Override
  public Doc visit(Join node) {
    Doc keyword =
        switch (node.kind()) {
          case COMMA -> text(", ");
          case INNER -> seq(LINE, "JOIN ");
          default -> seq(LINE, node.kind() + " JOIN ");
        };
    return seq(
        print(node.left()),
        keyword,
        source(node.right()),
        ifPresent(node.on(), on -> group(indent(LINE, "ON ", ExpressionPrinter.condition(on)))),
        when(!node.using().isEmpty(), seq(" USING", names(node.using()))));
  }

  @Override
  public Doc visit(Pivot node) {
    Doc inside =
        seq(
            commas(node.aggregates(), QueryPrinter::item),
            LINE,
            "FOR ",
            ExpressionPrinter.term(node.column()),
            " IN ",
            tuple(node.values(), QueryPrinter::item));
    return seq(source(node.input()), bracket(" PIVOT (", inside, ")"), alias(node.alias()));
  }

  @Override
  public Doc visit(Unpivot node) {
    Doc groups =
        tuple(
            node.groups(),
            group ->
                seq(
                    columns(group.columns()),
                    ifPresent(
                        group.label(), label -> seq(" AS ", ExpressionPrinter.print(label)))));
    return seq(
        source(node.input()),
        node.includeNulls() ? " UNPIVOT INCLUDE NULLS " : " UNPIVOT ",
        bracket(
            "(",
            seq(
                columns(node.valueColumns()),
                LINE,
                "FOR ",
                name(node.nameColumn()),
                " IN ",
                groups),
            ")"),
        alias(node.alias()));
  }

  @Override
  public Doc visit(Sample node) {
    return seq(
        source(node.input()),
        " TABLESAMPLE SYSTEM (",
        ExpressionPrinter.term(node.percent()),
        " PERCENT)");
  }

  private static Doc columns(List<String> columns) {
    return columns.size() == 1 ? text(name(columns.get(0))) : tuple(columns, Names::name);
  }
}

package dev.bqgate.gateway.planner.print;

import dev.bqgate.dialect.type.TypeKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJdbcFunctionCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWindow;

/** Prints calls of scalar, aggregate and window functions. */
final class CallPrinter {
  private final ExpressionPrinter printer;
  private final Target target;

  CallPrinter(ExpressionPrinter printer) {
    this.printer = printer;
    this.target = printer.target();
  }

  String print(SqlCall call) {
    if (call.getOperator() instanceof SqlJdbcFunctionCall escape) {
      printer.typeOf(call);
      return printer.operand(escape.getLookupCall());
    }
    if (call.getKind() == SqlKind.OVER) {
      // A window runs after grouping, so its arguments may be group keys.
      return aggregate(call.operand(0), printer) + " OVER (" + window(call.operand(1)) + ")";
    }
    if (call.getOperator().isAggregator()
        || call.isA(EnumSet.of(SqlKind.FILTER, SqlKind.WITHIN_GROUP))) {
      return aggregate(call, printer.groupedBy(List.of()));
    }
    List<SqlNode> arguments = call.getOperandList();
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    return switch (name) {
      case "||", "CONCAT" -> "(" + String.join(" || ", printer.operands(arguments)) + ")";
      case "TRIM" ->
          function(
              String.valueOf(((SqlLiteral) arguments.get(0)).getValue()),
              printer.operands(arguments.subList(1, 3)),
              call);
      // BigQuery rounds an INT64 as a FLOAT64, which loses digits.
      case "FLOOR", "CEIL", "ROUND", "TRUNCATE" -> {
        List<String> values = new ArrayList<>(printer.operands(arguments));
        if (printer.kindOf(arguments.get(0)) != TypeKind.INT64) {
          yield function(name, values, call);
        }
        values.set(0, target.cast(values.get(0), TypeKind.INT64, TypeKind.NUMERIC));
        yield target.cast(function(name, values, call), TypeKind.NUMERIC, TypeKind.INT64);
      }
      default -> function(name, printer.operands(arguments), call);
    };
  }

  private String function(String name, List<String> arguments, SqlCall call) {
    Functions.Forms forms = Functions.find(name, arguments.size());
    if (forms == null) {
      throw new Untranslatable(name, call);
    }
    return Functions.fill(target.template(forms), arguments);
  }

  private String aggregate(SqlCall wrapped, ExpressionPrinter inner) {
    SqlCall call = wrapped;
    String filter = null;
    String suffix = "";
    while (!call.getOperator().isAggregator()) {
      switch (call.getKind()) {
        case FILTER -> filter = inner.expression(call.operand(1));
        case WITHIN_GROUP -> suffix = " " + order(call.operand(1), inner, true);
        case IGNORE_NULLS -> suffix = " IGNORE NULLS";
        case RESPECT_NULLS -> {}
        default -> throw new Untranslatable(call.getOperator().getName(), call);
      }
      call = call.operand(0);
    }
    if (call.isCountStar()) {
      return filter == null ? "COUNT(*)" : "COUNT(CASE WHEN " + filter + " THEN 1 END)";
    }
    List<String> arguments = new ArrayList<>(inner.operands(call.getOperandList()));
    if (filter != null) {
      arguments.set(0, "CASE WHEN %s THEN %s END".formatted(filter, arguments.get(0)));
    }
    SqlLiteral quantifier = call.getFunctionQuantifier();
    if (quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT) {
      arguments.set(0, "DISTINCT " + arguments.get(0));
    }
    if (!suffix.isEmpty()) {
      arguments.set(arguments.size() - 1, arguments.get(arguments.size() - 1) + suffix);
    }
    return function(call.getOperator().getName(), arguments, call);
  }

  private String window(SqlNode reference) {
    SqlWindow window = printer.printing().validator().resolveWindow(reference, printer.scope());
    if (!SqlWindow.isExcludeNoOthers(window.getExclude())) {
      throw new Untranslatable("a window with EXCLUDE", reference);
    }
    List<String> parts = new ArrayList<>();
    if (!window.getPartitionList().isEmpty()) {
      parts.add("PARTITION BY " + String.join(", ", printer.operands(window.getPartitionList())));
    }
    SqlNode lower = window.getLowerBound();
    SqlNode upper = window.getUpperBound();
    if (!window.getOrderList().isEmpty()) {
      boolean byDistance =
          !window.isRows() && (lower instanceof SqlCall || upper instanceof SqlCall);
      parts.add(
          byDistance
              ? orderForDistance(window)
              : order(window.getOrderList(), printer, !target.ordersNullsInWindows()));
    }
    if (lower != null) {
      parts.add(
          "%s BETWEEN %s AND %s"
              .formatted(
                  window.isRows() ? "ROWS" : "RANGE",
                  bound(lower),
                  upper == null ? "CURRENT ROW" : bound(upper)));
    }
    return String.join(" ", parts);
  }

  /** Where NULLS LAST cannot be said, a key of its own moves the NULLs. */
  private String order(SqlNodeList keys, ExpressionPrinter values, boolean byExtraKey) {
    List<String> items = new ArrayList<>();
    for (SqlNode key : keys) {
      SortKey sort = SortKey.of(key, printer.printing());
      String value = values.operand(sort.value());
      if (byExtraKey) {
        items.add(value + (sort.nullsLast() ? " IS NULL" : " IS NOT NULL"));
      }
      items.add(value + sort.direction() + (byExtraKey ? "" : sort.nulls()));
    }
    return "ORDER BY " + String.join(", ", items);
  }

  /** RANGE with a distance takes one key. The place of NULLs matters only to an unbounded end. */
  private String orderForDistance(SqlWindow window) {
    SortKey sort = SortKey.of(window.getOrderList().get(0), printer.printing());
    boolean unbounded =
        Stream.of(window.getLowerBound(), window.getUpperBound())
            .anyMatch(end -> end instanceof SqlLiteral && !SqlWindow.isCurrentRow(end));
    return "ORDER BY "
        + printer.operand(sort.value())
        + sort.direction()
        + (unbounded ? sort.nulls() : "");
  }

  private String bound(SqlNode bound) {
    return bound instanceof SqlCall call
        ? printer.operand(call.operand(0)) + " " + call.getKind()
        : String.valueOf(((SqlLiteral) bound).getValue());
  }
}

package dev.bqgate.gateway.planner.analysis;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDelete;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUpdate;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** Finds the names in a statement that stand for tables, as opposed to WITH queries. */
final class TableNames {
  private final Set<List<String>> found = new LinkedHashSet<>();

  private TableNames() {}

  static Set<List<String>> in(SqlNode statement) {
    TableNames names = new TableNames();
    names.visit(statement, List.of());
    return names.found;
  }

  private void visit(@Nullable SqlNode node, List<String> withNames) {
    if (node instanceof SqlNodeList list) {
      list.forEach(item -> visit(item, withNames));
    } else if (node instanceof SqlWith with) {
      List<String> visible = new ArrayList<>(withNames);
      for (SqlNode each : with.withList) {
        SqlWithItem item = (SqlWithItem) each;
        List<String> before = List.copyOf(visible);
        visible.add(item.name.getSimple());
        visit(item.query, item.recursive.booleanValue() ? visible : before);
      }
      visit(with.body, visible);
    } else if (node instanceof SqlCall call) {
      visitTables(tablesOf(call), withNames);
      call.getOperandList().forEach(operand -> visit(operand, withNames));
    }
  }

  private static @Nullable SqlNode tablesOf(SqlCall call) {
    return switch (call.getKind()) {
      case SELECT -> ((SqlSelect) call).getFrom();
      case INSERT -> ((SqlInsert) call).getTargetTable();
      case UPDATE -> ((SqlUpdate) call).getTargetTable();
      case DELETE -> ((SqlDelete) call).getTargetTable();
      case EXPLICIT_TABLE -> call.operand(0);
      default -> null;
    };
  }

  private void visitTables(@Nullable SqlNode from, List<String> withNames) {
    if (from instanceof SqlJoin join) {
      visitTables(join.getLeft(), withNames);
      visitTables(join.getRight(), withNames);
    } else if (from instanceof SqlCall call && call.getKind() == SqlKind.AS) {
      visitTables(call.operand(0), withNames);
    } else if (from instanceof SqlIdentifier name
        && !(name.isSimple() && withNames.stream().anyMatch(name.getSimple()::equalsIgnoreCase))) {
      found.add(name.names);
    }
  }
}

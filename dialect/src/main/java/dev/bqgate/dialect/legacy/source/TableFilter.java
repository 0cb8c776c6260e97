package dev.bqgate.dialect.legacy.source;

import dev.bqgate.dialect.legacy.tree.LegacyExpression;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Call;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Literal;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Name;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Operation;
import dev.bqgate.dialect.syntax.parser.Builders;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what it can from the filter of TABLE_QUERY without running it. */
public final class TableFilter {
  private TableFilter() {}

  public static boolean isTableId(Node node) {
    return node instanceof Name name && name.text().equalsIgnoreCase("table_id");
  }

  /** A start that the name of every table that passes must have. */
  public static String prefixOf(LegacyExpression filter) {
    if (filter instanceof Call call
        && call.name().equals("REGEXP_MATCH")
        && comparesName(call.arguments())) {
      String pattern = texts(call.arguments()).get(0);
      Matcher anchored = Pattern.compile("\\^(\\w*)(?![?*{])").matcher(pattern);
      return anchored.lookingAt() && !pattern.contains("|") ? anchored.group(1) : "";
    }
    if (!(filter instanceof Operation operation) || operation.negated()) {
      return "";
    }
    List<LegacyExpression> operands = operation.operands();
    boolean constant = comparesName(operands);
    return switch (operation.operator()) {
      case "AND" ->
          Collections.max(
              Builders.each(operands, TableFilter::prefixOf),
              Comparator.comparingInt(String::length));
      case "OR" -> common(Builders.each(operands, TableFilter::prefixOf));
      case "=", "IN", "BETWEEN" -> constant ? common(texts(operands)) : "";
      case "LIKE" -> constant ? texts(operands).get(0).split("[%_\\\\]", 2)[0] : "";
      default -> "";
    };
  }

  public static Verdict test(LegacyExpression filter, String table) {
    if (filter instanceof Call call
        && call.name().equals("REGEXP_MATCH")
        && comparesName(call.arguments())) {
      return find(texts(call.arguments()).get(0), table);
    }
    if (!(filter instanceof Operation operation)) {
      return Verdict.UNKNOWN;
    }
    List<LegacyExpression> operands = operation.operands();
    Verdict verdict =
        switch (operation.operator()) {
          case "AND" -> Collections.min(Builders.each(operands, operand -> test(operand, table)));
          case "OR" -> Collections.max(Builders.each(operands, operand -> test(operand, table)));
          case "NOT" -> test(operands.get(0), table).not();
          default ->
              comparesName(operands)
                  ? compare(operation.operator(), table, texts(operands))
                  : Verdict.UNKNOWN;
        };
    return operation.negated() ? verdict.not() : verdict;
  }

  private static Verdict compare(String operator, String table, List<String> texts) {
    int order = table.compareTo(texts.get(0));
    return switch (operator) {
      case "=", "IN" -> Verdict.of(texts.contains(table));
      case "!=" -> Verdict.of(order != 0);
      case "<" -> Verdict.of(order < 0);
      case "<=" -> Verdict.of(order <= 0);
      case ">" -> Verdict.of(order > 0);
      case ">=" -> Verdict.of(order >= 0);
      case "BETWEEN" -> Verdict.of(order >= 0 && table.compareTo(texts.get(1)) <= 0);
      case "CONTAINS" -> Verdict.of(table.contains(texts.get(0)));
      case "LIKE" ->
          texts.get(0).matches("[\\w%-]*")
              ? find("^" + texts.get(0).replace("%", ".*").replace('_', '.') + "$", table)
              : Verdict.UNKNOWN;
      default -> Verdict.UNKNOWN;
    };
  }

  /**
   * Only for short patterns that mean the same in Java as in RE2, and cannot backtrack for long.
   */
  private static Verdict find(String pattern, String table) {
    boolean tame =
        pattern.length() <= 100
            && pattern.matches("(?:[\\w^$.|*+?{},-]|\\\\[dw.]|\\[\\^?[\\w-]+])*+")
            && pattern.replaceAll("\\{\\d+}", "").replaceAll("[^*+?{]", "").length()
                <= (table.length() <= 64 ? 3 : 1);
    try {
      return tame ? Verdict.of(Pattern.compile(pattern).matcher(table).find()) : Verdict.UNKNOWN;
    } catch (IllegalArgumentException e) {
      return Verdict.UNKNOWN;
    }
  }

  private static boolean comparesName(List<LegacyExpression> operands) {
    return operands.size() > 1
        && isTableId(operands.get(0))
        && texts(operands).size() == operands.size() - 1;
  }

  private static List<String> texts(List<LegacyExpression> operands) {
    List<String> texts = new ArrayList<>();
    for (LegacyExpression operand : operands) {
      if (operand instanceof Literal literal
          && literal.value() instanceof Expression.StringLiteral text) {
        texts.add(text.value());
      }
    }
    return texts;
  }

  private static String common(List<String> texts) {
    String least = Collections.min(texts);
    int mismatch = Arrays.mismatch(least.toCharArray(), Collections.max(texts).toCharArray());
    return mismatch < 0 ? least : least.substring(0, mismatch);
  }
}

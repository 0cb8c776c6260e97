package dev.bqgate.dialect.legacy.tree;

import dev.bqgate.dialect.legacy.tree.LegacyExpression.Call;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Within;
import dev.bqgate.dialect.syntax.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Tells the kinds of call apart, and finds them in expressions. */
public final class Calls {
  /** The aggregates that give a repeated value. */
  public static final Set<String> COLLECTING = Set.of("NEST", "UNIQUE", "QUANTILES");

  public static final Set<String> POSITIONAL = Set.of("FIRST", "LAST", "NTH");

  private static final Set<String> OTHER_AGGREGATES =
      Set.of(
          """
          AVG BIT_AND BIT_OR BIT_XOR CORR COUNT COVAR_POP COVAR_SAMP EVERY EXACT_COUNT_DISTINCT \
          GROUP_CONCAT GROUP_CONCAT_UNQUOTED GROUPING MAX MIN SOME STDDEV STDDEV_POP STDDEV_SAMP SUM \
          TOP VARIANCE VAR_POP VAR_SAMP\
          """
              .split(" ", -1));

  private Calls() {}

  public static boolean isAggregate(Node node) {
    return node instanceof Call call
        && call.over() == null
        && (COLLECTING.contains(call.name())
            || OTHER_AGGREGATES.contains(call.name())
            || (POSITIONAL.contains(call.name()) && !isPick(call)));
  }

  /** Whether the call takes one element of a list that its argument makes: FIRST(SPLIT(s)). */
  public static boolean isPick(Node node) {
    return node instanceof Call call
        && call.over() == null
        && POSITIONAL.contains(call.name())
        && !call.arguments().isEmpty()
        && makesRepeated(call.arguments().get(call.arguments().size() - 1));
  }

  public static boolean makesRepeated(Node node) {
    return node instanceof Call call
        && (call.name().equals("SPLIT") || COLLECTING.contains(call.name()));
  }

  public static boolean isWindow(Node node) {
    return node instanceof Call call && call.over() != null;
  }

  /** The aggregates that run over a group of rows, which those under WITHIN do not. */
  public static List<Call> groupAggregates(LegacyExpression expression) {
    return outermost(expression, node -> isAggregate(node) || node instanceof Within).stream()
        .filter(Call.class::isInstance)
        .map(Call.class::cast)
        .toList();
  }

  public static boolean contains(Node root, Predicate<Node> test) {
    return !outermost(root, test).isEmpty();
  }

  /** The matching nodes that are inside no other match, and inside no subquery. */
  public static List<Node> outermost(Node root, Predicate<Node> test) {
    List<Node> found = new ArrayList<>();
    collect(root, test, found);
    return found;
  }

  private static void collect(Node node, Predicate<Node> test, List<Node> found) {
    if (test.test(node)) {
      found.add(node);
    } else if (!(node instanceof LegacyQuery)) {
      for (Node child : node.children()) {
        collect(child, test, found);
      }
    }
  }
}

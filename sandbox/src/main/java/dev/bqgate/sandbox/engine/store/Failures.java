package dev.bqgate.sandbox.engine.store;

import static dev.bqgate.sandbox.fault.ApiException.notImplemented;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bqgate.dialect.syntax.tree.Node;
import dev.bqgate.sandbox.fault.ApiException;
import java.sql.SQLException;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** BigQuery's errors for a query, and their passage through DuckDB. */
public final class Failures {
  private static final Pattern CARRIED = Pattern.compile("<carried (\\d+) (\\w+) ([\\w+/=]*)>");
  private static final Pattern UNGROUPED =
      Pattern.compile("column \"?c\\d+_(\\w*)\"? must appear in the GROUP BY");
  private static final Pattern OF_VALUES =
      Pattern.compile("(?:Out of Range|Conversion|Invalid Input|Syntax) Error: (.*)");

  private Failures() {}

  public static ApiException invalidQuery(String message) {
    return new ApiException(400, "invalidQuery", message);
  }

  public static ApiException invalidQuery(Node node, String message) {
    return invalidQuery(node.at().isKnown() ? message + " at " + node.at() : message);
  }

  static ApiException stopped() {
    return new ApiException(
        499, "stopped", "Job execution was cancelled: User requested cancellation");
  }

  /**
   * DuckDB keeps only the text of what a Java function throws, so the text holds the whole error.
   */
  static RuntimeException carried(ApiException failure) {
    String message =
        Base64.getEncoder().encodeToString(String.valueOf(failure.getMessage()).getBytes(UTF_8));
    return new IllegalStateException(
        "<carried %d %s %s>".formatted(failure.status(), failure.reason(), message));
  }

  static ApiException translate(SQLException failure) {
    String text =
        String.valueOf(failure.getMessage()).replaceFirst("^.*pending query result\nError: ", "");
    String firstLine = text.lines().findFirst().orElse("");
    Matcher carried = CARRIED.matcher(firstLine);
    if (carried.find()) {
      String message = new String(Base64.getDecoder().decode(carried.group(3)), UTF_8);
      return new ApiException(Integer.parseInt(carried.group(1)), carried.group(2), message);
    }
    Matcher ungrouped = UNGROUPED.matcher(firstLine);
    if (ungrouped.find()) {
      return invalidQuery(
          "An expression references column "
              + ungrouped.group(1)
              + " which is neither grouped nor aggregated");
    }
    if (firstLine.contains("More than one row returned by a subquery")) {
      return invalidQuery("Scalar subquery produced more than one element");
    }
    if (firstLine.contains("at least one window function must appear")) {
      return invalidQuery("QUALIFY clause requires analytic function to be present");
    }
    if (firstLine.endsWith("is out of range!")) {
      return notImplemented("statistics of values that are not finite");
    }
    Matcher ofValues = OF_VALUES.matcher(firstLine);
    if (ofValues.lookingAt()) {
      return invalidQuery(ofValues.group(1));
    }
    if (firstLine.startsWith("Out of Memory")) {
      return new ApiException(
          400, "resourcesExceeded", "Resources exceeded during query execution: " + firstLine);
    }
    if (firstLine.matches("(Binder|Not implemented|Parser) Error.*")) {
      return notImplemented("this form of query, which DuckDB cannot plan. " + firstLine);
    }
    return new ApiException(500, "internalError", "DuckDB failed: " + firstLine);
  }
}

package dev.bqgate.gateway.planner.print;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The places in printed SQL that are filled last: parameters, which a translation may repeat or
 * reorder, and the names of tables that are yet to be uploaded. A place is marked with NULs, which
 * no printed name or literal holds.
 */
final class Slots {
  private static final Pattern MARK = Pattern.compile("\0([PCT])(\\d+)\0");

  private final List<Parameter> constants = new ArrayList<>();

  String parameter(int index) {
    return "\0P" + index + "\0";
  }

  String constant(SqlType type, Object value) {
    constants.add(Parameter.positional(type, value));
    return "\0C" + (constants.size() - 1) + "\0";
  }

  String upload(int index) {
    return "\0T" + index + "\0";
  }

  BoundSql fill(String marked, List<Parameter> given, List<String> uploadNames) {
    List<Parameter> parameters = new ArrayList<>();
    String sql =
        MARK.matcher(marked)
            .replaceAll(
                mark -> {
                  int index = Integer.parseInt(mark.group(2));
                  if (mark.group(1).equals("T")) {
                    return Matcher.quoteReplacement(uploadNames.get(index));
                  }
                  parameters.add((mark.group(1).equals("P") ? given : constants).get(index));
                  return "?";
                });
    return new BoundSql(sql, parameters);
  }
}

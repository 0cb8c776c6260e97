package dev.bqgate.gateway.planner;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.SqlState;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The rows of a batch. It is planned once, so each of its parameters needs one type. */
final class ParameterBatch {
  private static final List<SqlType> WIDENING =
      List.of(SqlType.INT64, SqlType.NUMERIC, SqlType.BIGNUMERIC, SqlType.FLOAT64);

  private final List<List<Parameter>> sets;
  private final List<Parameter> typical;

  ParameterBatch(List<List<Parameter>> sets) throws SQLException {
    this.sets = sets;
    typical = new ArrayList<>(sets.get(0));
    for (List<Parameter> set : sets) {
      if (set.size() != typical.size()) {
        throw SqlState.WRONG_PARAMETERS.error("The rows of the batch differ in length.");
      }
      for (int i = 0; i < set.size(); i++) {
        typical.set(i, wider(typical.get(i), set.get(i), i + 1));
      }
    }
  }

  /** For each position, a value that shows its type. */
  List<Parameter> typical() {
    return typical;
  }

  /** The rows, with each number in the widest type of its position. */
  List<List<Parameter>> alike() throws SQLException {
    List<List<Parameter>> alike = new ArrayList<>();
    for (List<Parameter> set : sets) {
      List<Parameter> row = new ArrayList<>();
      for (Parameter given : set) {
        row.add(widened(given, row.size()));
      }
      alike.add(row);
    }
    return alike;
  }

  private static Parameter wider(Parameter one, Parameter other, int position) throws SQLException {
    if (one.value() == null) {
      return other;
    }
    if (other.value() == null || Objects.equals(one.type(), other.type())) {
      return one;
    }
    int rank = WIDENING.indexOf(one.type());
    int otherRank = WIDENING.indexOf(other.type());
    if (rank < 0 || otherRank < 0) {
      throw SqlState.WRONG_PARAMETERS.error(
          "Parameter %d is %s in one row of the batch and %s in another."
              .formatted(position, one.type(), other.type()));
    }
    return rank > otherRank ? one : other;
  }

  private Parameter widened(Parameter given, int index) throws SQLException {
    SqlType type = typical.get(index).type();
    if (!(given.value() instanceof Number number) || Objects.equals(type, given.type())) {
      return given;
    }
    BigDecimal exact = new BigDecimal(number.toString());
    if (!SqlType.FLOAT64.equals(type)) {
      return new Parameter(null, type, exact);
    }
    if (BigDecimal.valueOf(exact.doubleValue()).compareTo(exact) != 0) {
      throw SqlState.WRONG_PARAMETERS.error(
          "Parameter %d is FLOAT64 in one row of the batch, and in another a number that FLOAT64 cannot hold."
              .formatted(index + 1));
    }
    return new Parameter(null, type, exact.doubleValue());
  }
}

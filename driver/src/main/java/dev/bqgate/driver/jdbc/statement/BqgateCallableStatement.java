package dev.bqgate.driver.jdbc.statement;

import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.TokenScanner;
import dev.bqgate.dialect.syntax.TypeNames;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.api.BigQueryType;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.jdbc.support.Misuse;
import dev.bqgate.driver.jdbc.type.TypeMapping;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Calls a procedure. BigQuery hands OUT arguments back only in script variables, so a call that has
 * any becomes a block that declares them, calls, and selects them.
 */
public final class BqgateCallableStatement extends OutValueGetters {
  private static final String VARIABLE = "bqgate_out_";

  private final Map<Integer, SqlType> outTypes = new TreeMap<>();
  private @Nullable ResultSet outValues;

  public BqgateCallableStatement(StatementHost host, String sql) throws SQLException {
    super(host, sql);
  }

  @Override
  Request boundRequest() throws SQLException {
    outValues = null;
    if (outTypes.isEmpty()) {
      return super.boundRequest();
    }
    StringBuilder block = new StringBuilder("BEGIN\n");
    List<Parameter> parameters = new ArrayList<>();
    for (Map.Entry<Integer, SqlType> out : outTypes.entrySet()) {
      block
          .append("DECLARE ")
          .append(outLabel(out.getKey()))
          .append(' ')
          .append(TypeNames.of(out.getValue()));
      Parameter initial = boundAt(out.getKey() - 1);
      if (initial != null && initial.value() != null) {
        block
            .append(" DEFAULT ")
            .append(initial.name() == null ? "?" : "@" + Identifiers.quoteIfNeeded(initial.name()));
        parameters.add(initial);
      }
      block.append(";\n");
    }
    for (int index = 0; index < placeholders.count(); index++) {
      if (!outTypes.containsKey(index + 1)) {
        Parameter given = boundAt(index);
        if (given == null) {
          throw placeholders.unset(index);
        }
        parameters.add(given);
      }
    }
    String variables =
        outTypes.keySet().stream().map(position -> VARIABLE + position).collect(joining(", "));
    return request(block + callWithVariables() + ";\nSELECT " + variables + ";\nEND", parameters);
  }

  /** The call with a variable in place of each OUT parameter, and without a final semicolon. */
  private String callWithVariables() throws SQLException {
    StringBuilder call = new StringBuilder();
    int copied = 0;
    int end = 0;
    int questionMarks = 0;
    for (TokenScanner token = new TokenScanner(sql); token.next(); ) {
      int position =
          switch (token.kind()) {
            case POSITIONAL_PARAMETER -> ++questionMarks;
            case NAMED_PARAMETER -> positionOf(token.name());
            default -> 0;
          };
      if (outTypes.containsKey(position)) {
        call.append(sql, copied, token.start()).append(outLabel(position));
        copied = token.end();
      }
      end = token.is(";") ? end : token.end();
    }
    return call.append(sql, copied, end).toString();
  }

  @Override
  boolean keepsForItself(ResultSet rows) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    if (outTypes.isEmpty() || !columns.getColumnLabel(1).startsWith(VARIABLE)) {
      return false;
    }
    // Looking past the one row frees whatever produced it.
    if (!rows.next() || !rows.isLast()) {
      throw SqlState.INTERNAL.error("The OUT values did not come as one row.");
    }
    outValues = rows;
    return true;
  }

  /** The values come last, so asking for one closes any results that were not read. */
  @Override
  ResultSet outValues() throws SQLException {
    checkOpen();
    while (outValues == null && (getResultSet() != null || getLargeUpdateCount() >= 0)) {
      getMoreResults();
    }
    if (outValues == null) {
      throw SqlState.WRONG_CALL.error(
          "There are no OUT values. Register the parameters, then run the call.");
    }
    return outValues;
  }

  @Override
  String outLabel(int position) throws SQLException {
    if (!outTypes.containsKey(position)) {
      throw SqlState.INVALID_INDEX.error(
          "Parameter " + position + " is not registered as an OUT parameter.");
    }
    return VARIABLE + position;
  }

  @Override
  int parameterMode(int position) {
    if (!outTypes.containsKey(position)) {
      return ParameterMetaData.parameterModeIn;
    }
    return boundAt(position - 1) == null
        ? ParameterMetaData.parameterModeOut
        : ParameterMetaData.parameterModeInOut;
  }

  @Override
  public void addBatch() throws SQLException {
    if (!outTypes.isEmpty()) {
      throw Misuse.unsupported("OUT parameters in a batch");
    }
    super.addBatch();
  }

  @Override
  public boolean wasNull() throws SQLException {
    return outValues().wasNull();
  }

  private void register(int position, @Nullable SqlType type) throws SQLException {
    checkOpen();
    if (host.isAnsi()) {
      throw Misuse.unsupported("OUT parameters with QueryDialect=ANSI");
    }
    if (type == null) {
      throw SqlState.INVALID_ARGUMENT.error(
          "This JDBC type does not settle an OUT parameter's type. Give its full name too, such as ARRAY<INT64>.");
    }
    outTypes.put(placeholders.index(position) + 1, type.unsized());
  }

  @Override
  public void registerOutParameter(int position, int sqlType) throws SQLException {
    register(position, TypeMapping.typeFor(sqlType));
  }

  @Override
  public void registerOutParameter(int position, int sqlType, int scale) throws SQLException {
    registerOutParameter(position, sqlType);
  }

  @Override
  public void registerOutParameter(int position, int sqlType, String typeName) throws SQLException {
    register(position, TypeMapping.typeNamed(typeName));
  }

  @Override
  public void registerOutParameter(int position, SQLType type) throws SQLException {
    register(
        position,
        type instanceof BigQueryType exact
            ? exact.type()
            : TypeMapping.typeFor(type.getVendorTypeNumber()));
  }

  @Override
  public void registerOutParameter(String name, int sqlType) throws SQLException {
    registerOutParameter(positionOf(name), sqlType);
  }

  @Override
  public void registerOutParameter(String name, int sqlType, int scale) throws SQLException {
    registerOutParameter(positionOf(name), sqlType);
  }

  @Override
  public void registerOutParameter(String name, int sqlType, String typeName) throws SQLException {
    registerOutParameter(positionOf(name), sqlType, typeName);
  }

  @Override
  public void registerOutParameter(String name, SQLType type) throws SQLException {
    registerOutParameter(positionOf(name), type);
  }
}

package dev.bqgate.driver.jdbc.statement;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.api.NamedParameters;
import dev.bqgate.driver.backend.Description;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.jdbc.result.BqgateResultSetMetaData;
import java.sql.BatchUpdateException;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement whose values travel as query parameters. Preparing it sends nothing. */
public class BqgatePreparedStatement extends ParameterSetters implements NamedParameters {
  final String sql;
  final Placeholders placeholders;
  private final List<@Nullable Parameter> bound = new ArrayList<>();
  private List<List<Parameter>> batch = new ArrayList<>();
  private @Nullable Description description;

  public BqgatePreparedStatement(StatementHost host, String sql) throws SQLException {
    super(host);
    this.sql = host.unescape(sql);
    this.placeholders = host.isAnsi() ? Placeholders.UNCOUNTED : Placeholders.in(this.sql);
  }

  @Override
  public boolean execute() throws SQLException {
    return run(boundRequest());
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return query(boundRequest());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return update(boundRequest());
  }

  @Override
  public int executeUpdate() throws SQLException {
    return narrow(executeLargeUpdate());
  }

  Request boundRequest() throws SQLException {
    return request(sql, parameters());
  }

  @Override
  final Request requestFor(String otherSql) throws SQLException {
    throw SqlState.WRONG_CALL.error(
        "A prepared statement runs only its own SQL. Call the method without text.");
  }

  @Override
  final void bind(int position, @Nullable SqlType type, @Nullable Object value)
      throws SQLException {
    checkOpen();
    int index = placeholders.index(position);
    while (bound.size() <= index) {
      bound.add(null);
    }
    bound.set(index, new Parameter(placeholders.name(index), type, value));
  }

  final int positionOf(String name) throws SQLException {
    return placeholders.positionOf(name);
  }

  final @Nullable Parameter boundAt(int index) {
    return index < bound.size() ? bound.get(index) : null;
  }

  @Override
  public void setObject(String name, @Nullable Object value) throws SQLException {
    setObject(positionOf(name), value);
  }

  @Override
  public void setObject(String name, @Nullable Object value, SQLType type) throws SQLException {
    setObject(positionOf(name), value, type);
  }

  @Override
  public void clearParameters() {
    bound.clear();
  }

  @Override
  public void addBatch() throws SQLException {
    batch.add(parameters());
  }

  @Override
  public void clearBatch() {
    batch = new ArrayList<>();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    List<List<Parameter>> sets = batch;
    clearBatch();
    Execution execution = begin();
    if (sets.isEmpty()) {
      return new long[0];
    }
    try {
      return execution.await(
          getQueryTimeout(),
          stop -> host.backend().executeBatch(request(sql, List.of()), sets, stop));
    } catch (BatchUpdateException e) {
      throw e;
    } catch (SQLException e) {
      throw batchFailure(e, new long[0]);
    }
  }

  /** Costs a dry run, unless the statement has a result set to tell from. */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    ResultSet current = getResultSet();
    if (current != null && !current.isClosed()) {
      return current.getMetaData();
    }
    // A value that is bound may decide a column's type, as in SELECT ?.
    boolean allBound =
        !bound.isEmpty() && bound.size() == placeholders.count() && !bound.contains(null);
    List<Field> columns =
        (allBound ? host.backend().describe(request(sql, parameters())) : describe()).columns();
    return columns == null ? null : new BqgateResultSetMetaData(columns, host.mapping());
  }

  /** Costs a dry run, but only when a parameter's type is asked for. */
  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    checkOpen();
    return new BqgateParameterMetaData(this);
  }

  /** A constant of {@link ParameterMetaData}. */
  int parameterMode(int position) {
    return ParameterMetaData.parameterModeIn;
  }

  final Description describe() throws SQLException {
    checkOpen();
    if (description == null) {
      description = host.backend().describe(request(sql, List.of()));
    }
    return description;
  }

  private List<Parameter> parameters() throws SQLException {
    checkOpen();
    int count = Math.max(placeholders.count(), bound.size());
    List<Parameter> parameters = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      Parameter parameter = boundAt(i);
      if (parameter == null) {
        throw placeholders.unset(i);
      }
      parameters.add(parameter);
    }
    return parameters;
  }
}

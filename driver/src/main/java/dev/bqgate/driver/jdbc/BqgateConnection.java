package dev.bqgate.driver.jdbc;

import static java.util.Objects.requireNonNull;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Backend;
import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.jdbc.metadata.BqgateDatabaseMetaData;
import dev.bqgate.driver.jdbc.result.BqgateArray;
import dev.bqgate.driver.jdbc.result.BqgateStruct;
import dev.bqgate.driver.jdbc.statement.BqgateCallableStatement;
import dev.bqgate.driver.jdbc.statement.BqgatePreparedStatement;
import dev.bqgate.driver.jdbc.statement.BqgateStatement;
import dev.bqgate.driver.jdbc.statement.ParameterValues;
import dev.bqgate.driver.jdbc.statement.StatementHost;
import dev.bqgate.driver.jdbc.support.Misuse;
import dev.bqgate.driver.jdbc.type.TypeMapping;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.QueryDialect;
import dev.bqgate.driver.option.Settings;
import java.sql.Array;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A JDBC connection over any {@link Backend}. Changing its settings sends nothing. */
public final class BqgateConnection extends ConnectionOverloads {
  private final Backend backend;
  private final Settings settings;
  private final TypeMapping mapping;
  private final boolean ansi;
  private final StatementHost host = new Host();
  private final Set<Statement> statements = ConcurrentHashMap.newKeySet();
  private final Properties clientInfo = new Properties();
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile @Nullable String project;
  private volatile @Nullable String dataset;
  private volatile boolean autoCommit = true;
  private volatile boolean readOnly;
  private volatile int networkTimeout;

  private BqgateConnection(Backend backend, Settings settings) {
    this.backend = backend;
    this.settings = settings;
    this.mapping = new TypeMapping(settings);
    this.ansi = settings.get(Options.QUERY_DIALECT) == QueryDialect.ANSI;
    warnings.addAll(settings.warnings());
  }

  /** A connection that owns the backend, and closes it when it is closed. */
  public static Connection over(Backend backend, Settings settings) {
    return new BqgateConnection(backend, settings);
  }

  @Override
  public Statement createStatement() throws SQLException {
    return track(new BqgateStatement(host));
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return track(new BqgatePreparedStatement(host, sql));
  }

  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    return track(new BqgateCallableStatement(host, sql));
  }

  @Override
  public String nativeSQL(String sql) throws SQLException {
    return backend().nativeSql(host.request(host.unescape(sql), List.of(), 0, 0));
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    return new BqgateDatabaseMetaData(this, backend(), settings);
  }

  @Override
  public Array createArrayOf(String elementType, @Nullable Object[] elements) throws SQLException {
    SqlType.Array type = new SqlType.Array(TypeMapping.typeNamed(elementType).unsized());
    return new BqgateArray(type, parts(type, elements), mapping);
  }

  /** The type is written in full, such as {@code STRUCT<part STRING, qty INT64>}. */
  @Override
  public Struct createStruct(String typeName, @Nullable Object[] attributes) throws SQLException {
    if (!(TypeMapping.typeNamed(typeName).unsized() instanceof SqlType.Struct type)) {
      throw SqlState.INVALID_ARGUMENT.error(typeName + " is not a STRUCT type.");
    }
    return new BqgateStruct(type, parts(type, attributes), mapping);
  }

  @Override
  public void setAutoCommit(boolean enable) throws SQLException {
    checkOpen();
    if (enable && !autoCommit) {
      backend.commit();
    }
    autoCommit = enable;
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    checkOpen();
    return autoCommit;
  }

  @Override
  public void commit() throws SQLException {
    checkManualCommit("commit");
    backend.commit();
  }

  @Override
  public void rollback() throws SQLException {
    checkManualCommit("roll back");
    backend.rollback();
  }

  @Override
  public void setReadOnly(boolean enable) throws SQLException {
    checkOpen();
    readOnly = enable;
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    checkOpen();
    return readOnly;
  }

  @Override
  public void setCatalog(@Nullable String catalog) throws SQLException {
    checkOpen();
    project = catalog == null || catalog.isEmpty() ? null : catalog;
  }

  @Override
  public String getCatalog() throws SQLException {
    checkOpen();
    String chosen = project;
    return chosen != null ? chosen : backend.identity().project();
  }

  @Override
  public void setSchema(@Nullable String schema) throws SQLException {
    checkOpen();
    dataset = schema == null || schema.isEmpty() ? null : schema;
  }

  @Override
  public @Nullable String getSchema() throws SQLException {
    checkOpen();
    String chosen = dataset;
    return chosen != null ? chosen : backend.identity().dataset();
  }

  @Override
  public void setClientInfo(String name, @Nullable String value) {
    clientInfo.compute(name, (same, old) -> value);
  }

  @Override
  public void setClientInfo(Properties values) {
    clientInfo.clear();
    clientInfo.putAll(values);
  }

  @Override
  public @Nullable String getClientInfo(String name) throws SQLException {
    return getClientInfo().getProperty(name);
  }

  /** Includes {@code DefaultDataset}, which is where Flyway looks for the schema. */
  @Override
  public Properties getClientInfo() throws SQLException {
    Properties all = new Properties();
    String schema = getSchema();
    if (schema != null) {
      all.setProperty(Options.DEFAULT_DATASET.key(), schema);
    }
    all.putAll(clientInfo);
    return all;
  }

  /** Only recorded, for pools that restore it: {@code HttpReadTimeout} bounds each request. */
  @Override
  public void setNetworkTimeout(Executor executor, int millis) throws SQLException {
    Misuse.requireNotNegative("timeout", millis);
    networkTimeout = millis;
  }

  @Override
  public int getNetworkTimeout() {
    return networkTimeout;
  }

  @Override
  public boolean isValid(int timeoutSeconds) throws SQLException {
    Misuse.requireNotNegative("timeout", timeoutSeconds);
    Future<Boolean> ping =
        Background.start(
            () -> {
              backend().ping();
              return true;
            });
    try {
      return timeoutSeconds == 0 ? ping.get() : ping.get(timeoutSeconds, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  @Override
  public boolean isClosed() {
    return closed.get();
  }

  @Override
  public void close() throws SQLException {
    if (closed.compareAndSet(false, true)) {
      release();
    }
  }

  @Override
  public void abort(Executor executor) {
    if (closed.compareAndSet(false, true)) {
      executor.execute(
          () -> {
            try {
              release();
            } catch (SQLException e) {
              warnings.addAll(
                  List.of("The aborted connection did not end cleanly: " + e.getMessage()));
            }
          });
    }
  }

  private void release() throws SQLException {
    try (backend) {
      for (Statement statement : statements) {
        statement.close();
      }
    }
  }

  private <T extends Statement> T track(T statement) throws SQLException {
    statements.add(statement);
    checkOpen();
    return statement;
  }

  private Backend backend() throws SQLException {
    checkOpen();
    return backend;
  }

  private void checkOpen() throws SQLException {
    if (closed.get()) {
      throw Misuse.closedConnection();
    }
  }

  private void checkManualCommit(String action) throws SQLException {
    checkOpen();
    if (autoCommit && !settings.get(Options.IGNORE_TRANSACTIONS)) {
      throw SqlState.INVALID_TRANSACTION_STATE.error(
          "There is nothing to " + action + " while auto-commit is on.");
    }
  }

  private static List<?> parts(SqlType type, @Nullable Object[] values) throws SQLException {
    return (List<?>) requireNonNull(ParameterValues.as(type, values));
  }

  private final class Host implements StatementHost {
    @Override
    public Connection connection() {
      return BqgateConnection.this;
    }

    @Override
    public Backend backend() throws SQLException {
      return BqgateConnection.this.backend();
    }

    @Override
    public TypeMapping mapping() {
      return mapping;
    }

    @Override
    public boolean isAnsi() {
      return ansi;
    }

    @Override
    public Request request(String sql, List<Parameter> parameters, long maxRows, int fetchSize) {
      return new Request(
          sql, parameters, Map.of(), project, dataset, autoCommit, readOnly, maxRows, fetchSize);
    }

    @Override
    public void closed(Statement statement) {
      statements.remove(statement);
    }
  }
}

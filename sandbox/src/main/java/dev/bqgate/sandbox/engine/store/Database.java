package dev.bqgate.sandbox.engine.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.sandbox.fault.ApiException;
import java.lang.ref.Cleaner;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** The DuckDB instance, which may neither load extensions nor reach files beyond its own. */
public final class Database implements AutoCloseable {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final long CANCEL_POLL_MILLIS = 20;

  private final DuckDBConnection root;
  private final Queue<DuckDBConnection> idle = new ConcurrentLinkedQueue<>();
  private final Set<DuckDBConnection> opened = ConcurrentHashMap.newKeySet();
  private final Map<Statement, Cancellation> running = new ConcurrentHashMap<>();
  private final ScheduledExecutorService watcher =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sandbox-engine").build());

  /** Work on one connection. */
  interface Work<T> {
    T on(DuckDBConnection connection) throws SQLException;
  }

  /** Keeps the data in {@code folder} if it is durable, and otherwise only spills there. */
  public Database(Path folder, boolean durable) {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("disable_database_invalidation", "true");
    settings.setProperty("memory_limit", "4GB");
    settings.setProperty("temp_directory", folder.resolve("spill").toString());
    try {
      String url = "jdbc:duckdb:" + (durable ? folder.resolve("tables.duckdb") : "");
      root = (DuckDBConnection) requireNonNull(new DuckDBDriver().connect(url, settings));
    } catch (SQLException e) {
      throw new IllegalStateException(
          "Cannot open the sandbox's data in " + folder + ": " + e.getMessage(), e);
    }
    execute("SET enable_external_access = false; SET lock_configuration = true");
    // DuckDB forgets an interrupt that arrives just before a statement starts, so it is repeated.
    var unused =
        watcher.scheduleWithFixedDelay(
            this::interruptCancelled, 0, CANCEL_POLL_MILLIS, TimeUnit.MILLISECONDS);
  }

  public void execute(String sql) {
    execute(sql, new Cancellation());
  }

  /** Runs a statement that returns no rows. */
  private void execute(String sql, Cancellation cancellation) {
    cancellation.check();
    try {
      with(
          connection -> {
            try (Statement statement = connection.createStatement()) {
              running.put(statement, cancellation);
              try {
                return statement.execute(sql);
              } finally {
                running.remove(statement);
              }
            }
          });
    } catch (ApiException e) {
      cancellation.check();
      throw e;
    }
  }

  /** Has DuckDB plan a query without running it. */
  public void validate(String query) {
    execute("DESCRIBE " + query);
  }

  /** Stores the result of a query, which has one column for each field. */
  public Rows materialize(String query, List<Field> fields, Cancellation cancellation) {
    String name = Segment.newName();
    // DuckDB makes an INTEGER of what it finds to be always NULL.
    String typed =
        IntStream.range(0, fields.size())
            .mapToObj(
                i ->
                    "CAST(c%1$s AS %2$s) AS c%1$s"
                        .formatted(i, Encoding.typeName(fields.get(i).type())))
            .collect(joining(", "));
    execute(
        "CREATE TABLE %s AS SELECT %s FROM (%s) AS result(%s)"
            .formatted(name, typed, query, Rows.columnList(fields.size())),
        cancellation);
    return new Rows(this, fields, List.of(segment(name, number("SELECT count(*) FROM " + name))));
  }

  /** The rows of a query whose result is known to be small. */
  public List<List<@Nullable Object>> fetch(String query, List<SqlType> types) {
    try (RowCursor cursor = new RowCursor(this, types, List.of(query).iterator(), this)) {
      return cursor.remaining();
    }
  }

  /** The one integer that a query gives; 0 for NULL. */
  public long number(String query) {
    return (Long) requireNonNullElse(fetch(query, List.of(SqlType.INT64)).get(0).get(0), 0L);
  }

  /** Takes charge of a DuckDB table, which is dropped once nothing refers to its segment. */
  public Segment segment(String name, long count) {
    Segment segment = new Segment(name, count);
    CLEANER.register(segment, () -> drop(name));
    return segment;
  }

  /** Drops the segments that an earlier process left behind. */
  public void retainSegments(Set<String> names) {
    fetch("SELECT table_name FROM duckdb_tables()", List.of(SqlType.STRING)).stream()
        .map(row -> String.valueOf(row.get(0)))
        .filter(name -> Segment.isName(name) && !names.contains(name))
        .forEach(this::drop);
  }

  void drop(String table) {
    if (!watcher.isShutdown()) {
      execute("DROP TABLE IF EXISTS " + table);
    }
  }

  <T> T with(Work<T> work) {
    DuckDBConnection connection = borrow();
    try {
      return work.on(connection);
    } catch (SQLException e) {
      throw Failures.translate(e);
    } finally {
      release(connection);
    }
  }

  DuckDBConnection borrow() {
    DuckDBConnection connection = idle.poll();
    return connection != null ? connection : connect();
  }

  void release(DuckDBConnection connection) {
    idle.add(connection);
  }

  private synchronized DuckDBConnection connect() {
    try {
      DuckDBConnection connection = root.duplicate();
      opened.add(connection);
      return connection;
    } catch (SQLException e) {
      throw Failures.translate(e);
    }
  }

  private void interruptCancelled() {
    running.forEach(
        (statement, cancellation) -> {
          try {
            if (cancellation.isCancelled()) {
              statement.cancel();
            }
          } catch (SQLException alreadyClosed) {
            running.remove(statement);
          }
        });
  }

  @Override
  public synchronized void close() {
    running.values().forEach(Cancellation::cancel);
    interruptCancelled();
    watcher.shutdownNow();
    try {
      for (DuckDBConnection connection : opened) {
        connection.close();
      }
      root.close();
    } catch (SQLException e) {
      throw Failures.translate(e);
    }
  }
}

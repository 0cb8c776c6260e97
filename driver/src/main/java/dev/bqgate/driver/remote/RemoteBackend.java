package dev.bqgate.driver.remote;

import static dev.bqgate.driver.remote.protocol.Operation.Nothing.NOTHING;

import dev.bqgate.dialect.syntax.SqlText;
import dev.bqgate.dialect.syntax.StatementKind;
import dev.bqgate.driver.backend.Backend;
import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Catalog;
import dev.bqgate.driver.backend.Description;
import dev.bqgate.driver.backend.Identity;
import dev.bqgate.driver.backend.NamePattern;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.Results;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.option.Settings;
import dev.bqgate.driver.remote.protocol.Operation;
import dev.bqgate.driver.remote.protocol.Operation.Search;
import java.lang.ref.WeakReference;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A session on a gateway in another process. */
public final class RemoteBackend implements Backend, Catalog {
  private final GatewayLink link;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile @Nullable Identity identity;

  private RemoteBackend(GatewayLink link) {
    this.link = link;
  }

  /** Logs in to the gateway that the settings address. */
  public static Backend open(Settings settings) throws SQLException {
    GatewayLink link = new GatewayLink(settings);
    try {
      long pingMillis = link.open(settings).pingMillis();
      RemoteBackend backend = new RemoteBackend(link);
      keepAlive(new WeakReference<>(link), pingMillis);
      return backend;
    } catch (SQLException e) {
      link.close();
      throw e;
    }
  }

  /** The reference is weak, so that the gateway can drop a connection that its owner forgot. */
  private static void keepAlive(WeakReference<GatewayLink> weakLink, long millis) {
    CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, Background::execute)
        .execute(
            () -> {
              GatewayLink link = weakLink.get();
              if (link != null && mayBeAlive(link)) {
                keepAlive(weakLink, millis);
              }
            });
  }

  private static boolean mayBeAlive(GatewayLink link) {
    try {
      link.ask(Operation.PING, NOTHING);
      return true;
    } catch (SQLException e) {
      return !SqlState.CONNECTION_CLOSED.matches(e);
    }
  }

  @Override
  public Results execute(Request request, Cancellation cancellation) throws SQLException {
    RemoteStatement statement = new RemoteStatement(link, cancellation);
    boolean isQuery = SqlText.scan(request.sql()).kind() == StatementKind.QUERY;
    return new RemoteResults(
        statement, statement.start(Operation.EXECUTE, request, !isQuery), isQuery);
  }

  @Override
  public long[] executeBatch(Request request, List<List<Parameter>> sets, Cancellation cancellation)
      throws SQLException {
    RemoteStatement statement = new RemoteStatement(link, cancellation);
    long[] counts =
        statement.start(Operation.EXECUTE_BATCH, new Operation.Sets(request, sets), true).value();
    statement.finished();
    return counts;
  }

  @Override
  public Description describe(Request request) throws SQLException {
    return link.ask(Operation.DESCRIBE, request);
  }

  @Override
  public String nativeSql(Request request) throws SQLException {
    return link.ask(Operation.NATIVE_SQL, request);
  }

  @Override
  public Identity identity() throws SQLException {
    Identity known = identity;
    if (known == null) {
      known = link.ask(Operation.IDENTITY, NOTHING);
      identity = known;
    }
    return known;
  }

  @Override
  public void commit() throws SQLException {
    link.call(Operation.COMMIT, NOTHING, link.nextNumber(), true);
  }

  @Override
  public void rollback() throws SQLException {
    link.ask(Operation.ROLLBACK, NOTHING);
  }

  @Override
  public void ping() throws SQLException {
    link.ask(Operation.PING, NOTHING);
  }

  @Override
  public Catalog catalog() {
    return this;
  }

  @Override
  public List<String> projects() throws SQLException {
    return List.of(link.ask(Operation.PROJECTS, NOTHING));
  }

  @Override
  public List<Dataset> datasets(@Nullable String project, NamePattern dataset) throws SQLException {
    return List.of(link.ask(Operation.DATASETS, new Search(project, dataset, NamePattern.ANY)));
  }

  @Override
  public List<Table> tables(@Nullable String project, NamePattern dataset, NamePattern table)
      throws SQLException {
    return List.of(link.ask(Operation.TABLES, new Search(project, dataset, table)));
  }

  @Override
  public List<TableDetail> tableDetails(
      @Nullable String project, NamePattern dataset, NamePattern table) throws SQLException {
    return List.of(link.ask(Operation.TABLE_DETAILS, new Search(project, dataset, table)));
  }

  @Override
  public List<Routine> routines(@Nullable String project, NamePattern dataset, NamePattern routine)
      throws SQLException {
    return List.of(link.ask(Operation.ROUTINES, new Search(project, dataset, routine)));
  }

  @Override
  public void close() throws SQLException {
    if (!closed.compareAndSet(false, true)) {
      return;
    }
    try (link) {
      link.ask(Operation.CLOSE, NOTHING);
    } catch (SQLException e) {
      // A gateway that cannot be told drops the connection when its pings stop.
      if (!SqlState.CONNECTION_FAILURE.matches(e) && !SqlState.CONNECTION_CLOSED.matches(e)) {
        throw e;
      }
    }
  }
}

package dev.bqgate.gateway.attach;

import static java.util.Objects.requireNonNull;

import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Makes the writers of one H2 database take turns, a statement or a commit at a time. H2 saves its
 * tables and undo logs one after another, so if one session saves while another writes, a crash
 * before the next save leaves part of the second one's transaction committed.
 */
public final class H2Turns {
  private static final Set<String> WRITES =
      Set.of("execute", "executeUpdate", "executeBatch", "commit", "rollback");
  private static final Map<String, Lock> BY_URL = new ConcurrentHashMap<>();

  /** A turn that lasts until it is closed. */
  public interface Turn extends AutoCloseable {
    @Override
    void close();
  }

  private H2Turns() {}

  /** A connection to another kind of database is returned as it is. */
  public static Connection taking(Connection connection) throws SQLException {
    Lock turn = turnOf(connection);
    return turn == null ? connection : guarded(Connection.class, connection, turn);
  }

  public static DataSource taking(DataSource source) {
    return Reflection.newProxy(
        DataSource.class,
        (proxy, method, arguments) -> {
          Object result = invoke(source, method, arguments);
          return result instanceof Connection connection ? taking(connection) : result;
        });
  }

  /** One turn for a whole short transaction, so that nobody waits for its rows during their own. */
  public static Turn hold(Connection connection) throws SQLException {
    Lock turn = turnOf(connection);
    if (turn == null) {
      return () -> {};
    }
    turn.lock();
    return turn::unlock;
  }

  private static @Nullable Lock turnOf(Connection connection) throws SQLException {
    String url = connection.getMetaData().getURL();
    return url != null && url.startsWith("jdbc:h2:")
        ? BY_URL.computeIfAbsent(url, key -> new ReentrantLock(true))
        : null;
  }

  private static <T> T guarded(Class<T> type, Object real, Lock turn) {
    return Reflection.newProxy(
        type, (proxy, method, arguments) -> call(real, method, arguments, turn));
  }

  private static @Nullable Object call(Object real, Method method, Object[] arguments, Lock turn)
      throws Throwable {
    boolean writes = WRITES.contains(method.getName());
    if (writes) {
      turn.lock();
    }
    try {
      Object result = invoke(real, method, arguments);
      return result instanceof Statement ? guarded(method.getReturnType(), result, turn) : result;
    } finally {
      if (writes) {
        turn.unlock();
      }
    }
  }

  private static @Nullable Object invoke(Object real, Method method, Object[] arguments)
      throws Throwable {
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }
}

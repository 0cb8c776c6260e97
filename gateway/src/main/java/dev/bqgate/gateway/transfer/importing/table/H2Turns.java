package dev.bqgate.gateway.transfer.importing.table;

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
import org.jspecify.annotations.Nullable;

/**
 * Makes the imports into one H2 database take turns, a statement or a commit at a time. H2 saves
 * its tables and undo logs one after another, so if one session saves while another writes, a crash
 * before the next save leaves part of the second one's transaction committed.
 */
final class H2Turns {
  private static final Set<String> WRITES =
      Set.of("executeUpdate", "executeBatch", "commit", "rollback");
  private static final Map<String, Lock> BY_URL = new ConcurrentHashMap<>();

  private H2Turns() {}

  static Connection taking(Connection connection) throws SQLException {
    Lock turn =
        BY_URL.computeIfAbsent(connection.getMetaData().getURL(), url -> new ReentrantLock(true));
    return guarded(Connection.class, connection, turn);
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
      Object result = method.invoke(real, arguments);
      return result instanceof Statement ? guarded(method.getReturnType(), result, turn) : result;
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    } finally {
      if (writes) {
        turn.unlock();
      }
    }
  }
}

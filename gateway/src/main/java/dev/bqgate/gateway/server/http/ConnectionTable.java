package dev.bqgate.gateway.server.http;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An endpoint's open connections, by id. An id is a secret: it is never logged or shown. The table
 * closes a connection that stays idle, and frees the work of one whose client has gone.
 */
public final class ConnectionTable<T extends ConnectionTable.Entry> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectionTable.class);

  /** What the table needs of a connection. */
  public interface Entry {
    /** Cancels its statements and drops their results. The connection stays usable. */
    void abandonWork() throws SQLException;

    void close() throws SQLException;
  }

  /** When a client is taken to have gone: after a long silence, or a short one with no socket. */
  public record Timeouts(Duration idle, Duration disconnected) {}

  /** A connection while a request uses it. It does not expire until the lease is closed. */
  public final class Lease implements AutoCloseable {
    private final Slot slot;

    private Lease(Slot slot) {
      this.slot = slot;
    }

    public T connection() {
      return slot.connection;
    }

    @Override
    public void close() {
      synchronized (ConnectionTable.this) {
        slot.leases--;
        slot.lastUsed = System.nanoTime();
      }
    }
  }

  private final class Slot {
    final T connection;
    int leases;
    long lastUsed = System.nanoTime();
    BooleanSupplier socketClosed = () -> false;

    Slot(T connection) {
      this.connection = connection;
    }

    boolean silentFor(Duration time) {
      return leases == 0 && System.nanoTime() - lastUsed > time.toNanos();
    }
  }

  private interface Action {
    void run() throws SQLException;
  }

  private final Timeouts timeouts;
  private final Map<String, Slot> slots = new HashMap<>();

  public ConnectionTable(Timeouts timeouts) {
    this.timeouts = timeouts;
  }

  /** Adds a connection, unless the id is taken. */
  public synchronized boolean add(String id, T connection) {
    return slots.putIfAbsent(id, new Slot(connection)) == null;
  }

  /** The connection for a request, or empty if it was closed or has expired. */
  public synchronized Optional<Lease> lease(String id, Exchange exchange) {
    Slot slot = slots.get(id);
    if (slot == null) {
      return Optional.empty();
    }
    slot.leases++;
    slot.socketClosed = exchange.socketClosed();
    return Optional.of(new Lease(slot));
  }

  /** Closes and forgets a connection, if it is still there. */
  public void remove(String id) throws SQLException {
    Slot slot;
    synchronized (this) {
      slot = slots.remove(id);
    }
    if (slot != null) {
      slot.connection.close();
    }
  }

  /** Applies the timeouts. */
  public void sweep() {
    List<Action> actions = new ArrayList<>();
    synchronized (this) {
      for (var each = slots.values().iterator(); each.hasNext(); ) {
        Slot slot = each.next();
        if (slot.silentFor(timeouts.idle())) {
          each.remove();
          actions.add(slot.connection::close);
        } else if (slot.silentFor(timeouts.disconnected()) && slot.socketClosed.getAsBoolean()) {
          slot.socketClosed = () -> false;
          actions.add(slot.connection::abandonWork);
        }
      }
    }
    runAll(actions);
  }

  @Override
  public void close() {
    List<Action> actions = new ArrayList<>();
    synchronized (this) {
      slots.values().forEach(slot -> actions.add(slot.connection::close));
      slots.clear();
    }
    runAll(actions);
  }

  private static void runAll(List<Action> actions) {
    for (Action action : actions) {
      try {
        action.run();
      } catch (SQLException | RuntimeException e) {
        LOG.warn("Could not clean up after a client", e);
      }
    }
  }
}

package dev.bqgate.gateway.session;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.option.Options;
import dev.bqgate.gateway.access.AuditLog;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** What a gateway is doing now. It admits statements, times them out, and audits their ends. */
public final class Activity {
  private static final int MOST_SESSIONS_OF_USER = 2000;

  /** Told of the end of every statement. */
  public interface Listener {
    void finished(RunningStatement statement, @Nullable SQLException failure);
  }

  private final AuditLog audit;
  private final Set<RunningStatement> running = new LinkedHashSet<>();
  private final Set<Session> sessions = ConcurrentHashMap.newKeySet();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final ResultMemory memory =
      new ResultMemory(Runtime.getRuntime().maxMemory() / 2, Duration.ofMinutes(1));
  private boolean draining;

  public Activity(AuditLog audit) {
    this.audit = audit;
  }

  public void listen(Listener listener) {
    listeners.add(listener);
  }

  /** The oldest first. */
  public synchronized List<RunningStatement> statements() {
    return List.copyOf(running);
  }

  public List<Session> sessions() {
    return List.copyOf(sessions);
  }

  public synchronized boolean isDraining() {
    return draining;
  }

  /** Whether a new query would have to queue until a result is freed. */
  public boolean isFull() {
    return memory.isFull();
  }

  synchronized void opened(Session session) throws SQLException {
    if (draining) {
      throw SqlState.CANNOT_CONNECT.error("The gateway is shutting down.");
    }
    if (sessions.stream().filter(other -> other.user().equals(session.user())).count()
        >= MOST_SESSIONS_OF_USER) {
      throw SqlState.CANNOT_CONNECT.error(
          "A user can have " + MOST_SESSIONS_OF_USER + " open connections. Close some.");
    }
    sessions.add(session);
  }

  void closed(Session session) {
    sessions.remove(session);
  }

  synchronized void admit(RunningStatement statement) throws SQLException {
    if (draining) {
      throw SqlState.CONNECTION_CLOSED.error("The gateway is shutting down.");
    }
    Optional<Integer> most = statement.caller.limits().concurrentStatements();
    if (most.isPresent()
        && running.stream().filter(other -> other.user().equals(statement.user())).count()
            >= most.get()) {
      throw SqlState.TRY_AGAIN.error(
          ("The user %s is at the limit of %d concurrent statements. A statement counts until its"
                  + " rows are read or closed.")
              .formatted(statement.user(), most.get()));
    }
    running.add(statement);
  }

  /** Waits until the heap has room for the statement's result. */
  void awaitRoom(RunningStatement statement) throws SQLException {
    statement.memory = memory.claim(statement.cancellation);
  }

  /** Also for a statement that was refused. */
  void finish(RunningStatement statement, @Nullable SQLException failure) {
    Optional.ofNullable(statement.memory).ifPresent(ResultMemory.Share::release);
    statement.caller.spending().settle();
    audit.record(
        "statement",
        statement.user(),
        statement.login.address(),
        line ->
            line.put("route", statement.route().toString())
                .put("sql", statement.text())
                .put("job_id", statement.jobId)
                .put("rows", statement.rows())
                .put("bytes", statement.bytes())
                .put("millis", statement.elapsed().toMillis())
                .put("sql_state", failure == null ? "00000" : failure.getSQLState()));
    listeners.forEach(listener -> listener.finished(statement, failure));
    synchronized (this) {
      running.remove(statement);
      notifyAll();
    }
  }

  /** Cancels the statements that are past their time limit. */
  public void enforceTimeLimits() {
    for (RunningStatement statement : statements()) {
      Duration limit = statement.caller.settings().get(Options.JOB_TIMEOUT);
      if (!limit.isZero() && statement.elapsed().compareTo(limit) > 0) {
        statement.cancellation.cancel(Cancellation.Reason.TIMEOUT);
      }
    }
  }

  /** Refuses new statements, and waits for the running ones to end, but no longer than given. */
  public synchronized void drain(Duration patience) {
    draining = true;
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      while (!running.isEmpty() && deadline - System.nanoTime() > 0) {
        NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

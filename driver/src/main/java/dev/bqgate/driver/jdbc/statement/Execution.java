package dev.bqgate.driver.jdbc.statement;

import dev.bqgate.driver.backend.Backend;
import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.Result;
import dev.bqgate.driver.backend.Results;
import dev.bqgate.driver.jdbc.support.Misuse;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One run of a statement: its cancellation, and the results that it has not handed out yet. */
final class Execution {
  interface Work<T> {
    T run(Cancellation cancellation) throws SQLException;
  }

  private final Cancellation cancellation = new Cancellation();
  private volatile boolean waiting;
  private volatile boolean closed;
  private volatile @Nullable Results results;
  private int warningsTaken;

  /** Runs work that a timeout or {@link #close} may stop. 0 seconds is no limit. */
  <T> T await(int timeoutSeconds, Work<T> work) throws SQLException {
    CompletableFuture<Boolean> finished = new CompletableFuture<>();
    if (timeoutSeconds > 0) {
      // Cancelling sends a request, which must not hold up the JVM's one timer thread.
      var unused =
          finished
              .completeOnTimeout(false, timeoutSeconds, TimeUnit.SECONDS)
              .thenAccept(
                  inTime -> {
                    if (!inTime) {
                      Background.execute(() -> cancellation.cancel(Cancellation.Reason.TIMEOUT));
                    }
                  });
    }
    waiting = true;
    try {
      if (closed) {
        throw Misuse.closed("statement");
      }
      return work.run(cancellation);
    } catch (RuntimeException e) {
      throw Background.rethrown(e);
    } finally {
      waiting = false;
      finished.complete(true);
    }
  }

  void start(Backend backend, Request request, int timeoutSeconds) throws SQLException {
    Results started = await(timeoutSeconds, stop -> backend.execute(request, stop));
    results = started;
    if (closed) {
      started.close();
    }
  }

  @Nullable Result next() throws SQLException {
    Results open = results;
    Result result = open == null || closed ? null : open.next();
    if (result == null) {
      close();
    }
    return result;
  }

  /** The warnings that have come since the last call. */
  List<String> takeWarnings() {
    Results open = results;
    List<String> all = open == null ? List.of() : List.copyOf(open.warnings());
    List<String> fresh = all.subList(warningsTaken, all.size());
    warningsTaken = all.size();
    return fresh;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  /** Stops the job if it still runs, and frees its results. Any thread may call it. */
  void close() {
    closed = true;
    if (waiting) {
      cancellation.cancel();
    }
    Results open = results;
    if (open != null) {
      open.close();
    }
  }
}

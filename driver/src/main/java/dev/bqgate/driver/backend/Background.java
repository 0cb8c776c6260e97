package dev.bqgate.driver.backend;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Throwables;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The driver's daemon threads, and the waits that a cancellation or an interrupt ends at once. */
public final class Background {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "bqgate-bigquery");
            thread.setDaemon(true);
            return thread;
          });

  /** Work that may block on the network. */
  public interface Work<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  private Background() {}

  public static void execute(Runnable work) {
    THREADS.execute(work);
  }

  public static <T> CompletableFuture<T> start(Work<T> work) {
    CompletableFuture<T> outcome = new CompletableFuture<>();
    execute(
        () -> {
          try {
            outcome.complete(work.run());
          } catch (SQLException | RuntimeException | Error e) {
            outcome.completeExceptionally(e);
          }
        });
    return outcome;
  }

  /** Waits for work that goes on if the wait is cancelled. An interrupt counts as a cancel. */
  public static <T> T await(CompletableFuture<T> work, Cancellation cancellation)
      throws SQLException {
    CountDownLatch ended = new CountDownLatch(1);
    var unused = work.whenComplete((value, failure) -> ended.countDown());
    Cancellation.Registration listening = cancellation.onCancel(ended::countDown);
    try (listening) {
      ended.await();
      if (!work.isDone()) {
        throw cancellation.failure();
      }
      return work.get();
    } catch (InterruptedException e) {
      throw interrupted(cancellation);
    } catch (ExecutionException e) {
      throw rethrown(e.getCause() == null ? e : e.getCause());
    }
  }

  public static void sleep(Duration time, Cancellation cancellation) throws SQLException {
    CountDownLatch cancelled = new CountDownLatch(1);
    Cancellation.Registration listening = cancellation.onCancel(cancelled::countDown);
    try (listening) {
      if (cancelled.await(time.toNanos(), NANOSECONDS)) {
        throw cancellation.failure();
      }
    } catch (InterruptedException e) {
      throw interrupted(cancellation);
    }
  }

  /** Cancels the work of a thread that was interrupted, and keeps its interrupt. */
  public static SQLException interrupted(Cancellation cancellation) {
    cancellation.cancel();
    Thread.currentThread().interrupt();
    return cancellation.failure();
  }

  /** A failure on another thread, as the caller should see it. */
  public static SQLException rethrown(Throwable failure) {
    Throwables.throwIfInstanceOf(failure, Error.class);
    return failure instanceof SQLException known
        ? known
        : SqlState.INTERNAL.error("The driver failed unexpectedly: " + failure, failure);
  }
}

package dev.bqgate.driver.bigquery.catalog;

import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import java.sql.SQLException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Looks many things up on a bounded number of threads. The first failure stops the rest. */
final class FanOut {
  /** What is found for one item. */
  interface Lookup<T, R> {
    List<R> find(T item, Cancellation cancellation) throws SQLException;
  }

  private FanOut() {}

  /** Everything found, in no particular order. */
  static <T, R> List<R> each(List<T> items, int threads, Lookup<T, R> lookup) throws SQLException {
    Cancellation stop = new Cancellation();
    if (items.size() <= 1) {
      return items.isEmpty() ? List.of() : lookup.find(items.get(0), stop);
    }
    Queue<T> waiting = new ConcurrentLinkedQueue<>(items);
    Queue<R> found = new ConcurrentLinkedQueue<>();
    AtomicInteger working = new AtomicInteger(Math.min(threads, items.size()));
    CompletableFuture<List<R>> all = new CompletableFuture<>();
    for (int i = working.get(); i > 0; i--) {
      Background.execute(
          () -> {
            try {
              for (T item = waiting.poll(); item != null; item = waiting.poll()) {
                stop.check();
                found.addAll(lookup.find(item, stop));
              }
              if (working.decrementAndGet() == 0) {
                all.complete(List.copyOf(found));
              }
            } catch (SQLException | RuntimeException | Error e) {
              all.completeExceptionally(e);
            }
          });
    }
    try {
      return Background.await(all, stop);
    } finally {
      stop.cancel();
    }
  }
}

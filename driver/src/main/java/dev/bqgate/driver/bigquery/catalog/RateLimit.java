package dev.bqgate.driver.bigquery.catalog;

import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/** Keeps one account's catalog calls under BigQuery's limit of 100 a second for each method. */
public final class RateLimit {
  /** The rest is left to the account's other work. */
  static final int CALLS_PER_SECOND = 90;

  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  private final Map<String, Queue<Long>> recentStarts = new HashMap<>();

  void await(String method, Cancellation cancellation) throws SQLException {
    Background.sleep(reserve(method, System.nanoTime()), cancellation);
  }

  /** Takes the next free turn, and says how long it is until then. */
  synchronized Duration reserve(String method, long now) {
    Queue<Long> starts = recentStarts.computeIfAbsent(method, name -> new ArrayDeque<>());

    long wait = starts.size() < CALLS_PER_SECOND ? 0 : Math.max(0, starts.remove() + SECOND - now);
    starts.add(now + wait);
    return Duration.ofNanos(wait);
  }
}

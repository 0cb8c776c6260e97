package dev.bqgate.gateway.session;

import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Result;
import dev.bqgate.driver.backend.SqlState;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * Makes queries queue when the heap has no room for more open results. A result's own buffers are
 * bounded, but hundreds of them together are not.
 */
final class ResultMemory {
  /** A first page, the rows read ahead, and the batches on their way in and out. */
  static final long LARGE_RESULT = 8 << 20;

  private static final long BYTES_PER_CELL = 64;

  /** An attached database gives no row count, and is read a few thousand rows at a time. */
  private static final long ROWS_OF_UNKNOWN_RESULT = 4096;

  /** A query that takes longer is waiting for its job, and holds nothing yet. */
  private static final Duration QUICK = Duration.ofSeconds(10);

  private static final long POLL_MILLIS = 200;

  /** One statement's part of the heap. It counts as large until its result shows otherwise. */
  final class Share {
    private final long since = System.nanoTime();
    private long bytes = LARGE_RESULT;
    private boolean known;

    void fit(Result result) {
      long needed = 0;
      if (result instanceof Result.Rows rows) {
        Long count = rows.statistics().totalRows();
        long held = Math.min(count == null ? ROWS_OF_UNKNOWN_RESULT : count, LARGE_RESULT);
        needed = Math.min(LARGE_RESULT, held * rows.batches().fields().size() * BYTES_PER_CELL);
      }
      synchronized (ResultMemory.this) {
        bytes = needed;
        known = true;
        ResultMemory.this.notifyAll();
      }
    }

    void release() {
      synchronized (ResultMemory.this) {
        shares.remove(this);
        lastRelease = System.nanoTime();
        ResultMemory.this.notifyAll();
      }
    }

    private long bytesAt(long now) {
      return known || now - since < QUICK.toNanos() ? bytes : 0;
    }
  }

  private final long capacity;
  private final Duration patience;
  private final Set<Share> shares = new HashSet<>();
  private long lastRelease = System.nanoTime();

  /** A query gives up once no result has been freed for as long as the patience. */
  ResultMemory(long capacity, Duration patience) {
    this.capacity = Math.max(capacity, LARGE_RESULT);
    this.patience = patience;
  }

  synchronized Share claim(Cancellation cancellation) throws SQLException {
    long start = System.nanoTime();
    for (long now = start; heldAt(now) + LARGE_RESULT > capacity; now = System.nanoTime()) {
      cancellation.check();
      if (Math.min(now - start, now - lastRelease) > patience.toNanos()) {
        throw SqlState.TRY_AGAIN.error(
            "The gateway's memory is taken up by open results. Close those that are not being"
                + " read, or give the gateway a larger heap.");
      }
      try {
        wait(POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw SqlState.CANCELLED.error("The statement was interrupted.", e);
      }
    }
    Share share = new Share();
    shares.add(share);
    return share;
  }

  synchronized boolean isFull() {
    return heldAt(System.nanoTime()) + LARGE_RESULT > capacity;
  }

  private long heldAt(long now) {
    return shares.stream().mapToLong(share -> share.bytesAt(now)).sum();
  }
}

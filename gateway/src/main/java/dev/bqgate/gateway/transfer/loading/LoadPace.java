package dev.bqgate.gateway.transfer.loading;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongSupplier;

/**
 * Keeps the jobs that write to one table inside BigQuery's quotas for it: 5 in ten seconds (50 if
 * it is partitioned), and 1,500 a day. Half a day's jobs may go at once, and the rest are spread.
 */
final class LoadPace {
  private static final long WINDOW_NANOS = Duration.ofSeconds(10).toNanos();
  private static final int DAILY_BURST = 750;
  private static final long DAILY_STEP_NANOS = Duration.ofDays(1).toNanos() / DAILY_BURST;

  private final int jobsInWindow;
  private final LongSupplier nanoTime;
  private final Deque<Long> recent = new ArrayDeque<>();

  /** When the jobs so far would have been done, at one each daily step. */
  private long paidUntil;

  LoadPace(boolean partitioned, LongSupplier nanoTime) {
    this.jobsInWindow = partitioned ? 50 : 5;
    this.nanoTime = nanoTime;
    this.paidUntil = nanoTime.getAsLong();
  }

  /** Takes one of the day's jobs, if one is left for now. If none is, a batch should grow. */
  synchronized boolean tryTakeFromDay() {
    long now = nanoTime.getAsLong();
    if (paidUntil - now > (DAILY_BURST - 1) * DAILY_STEP_NANOS) {
      return false;
    }
    paidUntil = now + Math.max(0, paidUntil - now) + DAILY_STEP_NANOS;
    return true;
  }

  /** Books the next job, and returns how long it must wait. */
  synchronized Duration book() {
    long now = nanoTime.getAsLong();
    long wait =
        recent.size() < jobsInWindow ? 0 : Math.max(0, recent.remove() + WINDOW_NANOS - now);
    recent.add(now + wait);
    return Duration.ofNanos(wait);
  }
}

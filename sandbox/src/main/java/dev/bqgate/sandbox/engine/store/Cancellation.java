package dev.bqgate.sandbox.engine.store;

/** Stops one job, from any thread. */
public final class Cancellation {
  private volatile boolean cancelled;

  public void cancel() {
    cancelled = true;
  }

  boolean isCancelled() {
    return cancelled;
  }

  /** Throws BigQuery's {@code stopped} once the job is cancelled. */
  public void check() {
    if (cancelled) {
      throw Failures.stopped();
    }
  }
}

package dev.bqgate.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Turns Ctrl-C and SIGTERM into a request to stop, and holds the process until the command has
 * cleaned up and closed this.
 */
final class Interruption implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final CountDownLatch requested = new CountDownLatch(1);
  private final CountDownLatch finished = new CountDownLatch(1);

  Interruption() {
    this(() -> {});
  }

  /** Runs {@code stop} on a signal, unless this was closed before. */
  Interruption(Runnable stop) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> onSignal(stop), "bqgate-stop"));
  }

  /** Blocks until a signal comes. */
  void await() throws InterruptedException {
    requested.await();
  }

  @Override
  public void close() {
    finished.countDown();
  }

  private void onSignal(Runnable stop) {
    if (finished.getCount() > 0) {
      requested.countDown();
      stop.run();
      try {
        if (!finished.await(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
          System.err.println("bqgate: exiting before the command has finished cleaning up");
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}

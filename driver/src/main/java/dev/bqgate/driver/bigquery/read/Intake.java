package dev.bqgate.driver.bigquery.read;

/**
 * Bounds the bytes that one result's streams are receiving at a time. A message can be 128 MB, and
 * its size is unknown until it is here, so each is expected to be like the largest so far.
 */
final class Intake {
  private final long capacityBytes;
  private final long guessedBytes;
  private long largestBytes;
  private int receiving;

  /**
   * @param guessedBytes the size to expect until a message has been seen
   */
  Intake(long capacityBytes, long guessedBytes) {
    this.capacityBytes = capacityBytes;
    this.guessedBytes = guessedBytes;
  }

  /** Waits for room for one more message. There is always room for one. */
  synchronized void enter() throws InterruptedException {
    while (receiving > 0
        && (receiving + 1) * (largestBytes > 0 ? largestBytes : guessedBytes) > capacityBytes) {
      wait();
    }
    receiving++;
  }

  /**
   * Makes room again.
   *
   * @param bytes the size of what arrived
   */
  synchronized void leave(long bytes) {
    receiving--;
    largestBytes = Math.max(largestBytes, bytes);
    notifyAll();
  }
}

package dev.bqgate.gateway.transfer.loading;

import java.time.Duration;

/** When a batch of records is sent. A limit of zero is none. */
public record Batching(long count, long byteSize, Duration period) {
  boolean isOn() {
    return count > 0 || byteSize > 0 || !period.isZero();
  }

  boolean isFull(Spool batch) {
    return (count > 0 && batch.records() >= count) || (byteSize > 0 && batch.bytes() >= byteSize);
  }

  boolean isDue(Spool batch) {
    return !period.isZero() && batch.age().compareTo(period) >= 0;
  }
}

package dev.bqgate.conformance.benchmark.server;

import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;

/** The network between a client and the server. A project's name chooses it. */
public enum Link {
  LOOPBACK(0),
  /** 30 ms a request, and 20 MB/s for each stream or reply. */
  CAPPED(30),
  /** Loopback, for an account that may not use Storage Read. */
  DENIED(0);

  private static final long NANOS_PER_BYTE = 50;

  private final long latencyNanos;

  Link(int latencyMillis) {
    latencyNanos = latencyMillis * 1_000_000L;
  }

  public String project() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The link of a path or resource name that holds {@code projects/NAME}. */
  static Link of(String resource) {
    return Arrays.stream(values())
        .filter(link -> resource.contains("projects/" + link.project()))
        .findFirst()
        .orElse(LOOPBACK);
  }

  /** Waits out the latency of one request. */
  Pace begin() {
    Pace pace = new Pace(this == CAPPED, System.nanoTime() + latencyNanos);
    pace.pass(0);
    return pace;
  }

  /** Holds the bytes of one request and its reply to the link's rate. */
  static final class Pace {
    private final boolean capped;
    private long due;

    private Pace(boolean capped, long due) {
      this.capped = capped;
      this.due = due;
    }

    void pass(long bytes) {
      if (capped) {
        // Time that the client left unused is not saved up, beyond what timers lose.
        due = Math.max(due, System.nanoTime() - 2_000_000) + bytes * NANOS_PER_BYTE;
        while (System.nanoTime() < due) {
          LockSupport.parkNanos(due - System.nanoTime());
        }
      }
    }
  }
}

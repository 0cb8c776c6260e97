package dev.bqgate.gateway.session;

import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.gateway.access.Caller;
import dev.bqgate.gateway.access.Login;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** A statement from its start until its rows are read or dropped. */
public final class RunningStatement {
  private static final int LONGEST_TEXT = 10_000;

  final Login login;
  final Caller caller;
  final Cancellation cancellation;
  final LongAdder rows = new LongAdder();
  private final long startNanos = System.nanoTime();
  volatile @Nullable String jobId;
  volatile ResultMemory.@Nullable Share memory;

  private final Route route;
  private final String text;
  private final Instant startedAt;

  RunningStatement(
      Login login,
      Caller caller,
      Route route,
      String text,
      Cancellation cancellation,
      Instant startedAt) {
    this.login = login;
    this.caller = caller;
    this.route = route;
    this.text = text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "…" : text;
    this.cancellation = cancellation;
    this.startedAt = startedAt;
  }

  public String user() {
    return login.name();
  }

  public Route route() {
    return route;
  }

  /** The SQL, without parameter values or secret arguments. */
  public String text() {
    return text;
  }

  public Instant startedAt() {
    return startedAt;
  }

  /** The rows given to the client so far, or changed. */
  public long rows() {
    return rows.sum();
  }

  /** The bytes billed or read from tables so far. */
  public long bytes() {
    return caller.spending().charged();
  }

  public Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }
}

package dev.bqgate.driver.bigquery.transport;

import com.google.common.collect.Comparators;
import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Settings;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The one retry policy: doubling waits with jitter, within a budget that starts at a failure. */
public final class Retries {
  private static final Logger LOG = Logger.getLogger(Retries.class.getName());
  private static final Duration FIRST_DELAY = Duration.ofMillis(100);

  /** BigQuery forgets a request id after 15 minutes, and would then run its statement again. */
  private static final Duration LONGEST_BUDGET = Duration.ofMinutes(10);

  /** An address that has never answered is more likely wrong than down. */
  private static final int RETRIES_OF_UNPROVEN_ADDRESS = 2;

  /** One try of something that is safe to repeat. */
  public interface Attempt<T> {
    T run() throws IOException, SQLException;
  }

  private final Duration budget;
  private final Duration firstDelay;
  private final Duration maxDelay;
  private volatile boolean hasAnswered;

  public Retries(Settings settings) {
    budget = Comparators.min(settings.positive(Options.RETRY_BUDGET), LONGEST_BUDGET);
    firstDelay = Comparators.max(settings.get(Options.RETRY_INITIAL_DELAY), FIRST_DELAY);
    maxDelay = settings.positive(Options.RETRY_MAX_DELAY);
  }

  /** Repeats the attempt while it throws an {@link IOException} that is a passing fault. */
  public <T> T run(Attempt<T> attempt, Cancellation cancellation) throws SQLException {
    Backoff backoff = backoff();
    while (true) {
      cancellation.check();
      try {
        T result = attempt.run();
        hasAnswered = true;
        return result;
      } catch (IOException e) {
        backoff.retryOrThrow(e, cancellation);
      }
    }
  }

  /** For a loop that does more between tries than repeat them. */
  public Backoff backoff() {
    return new Backoff();
  }

  /** The waits of one piece of work, on one thread. */
  public final class Backoff {
    private int failures;
    private long deadline;

    private Backoff() {}

    /** Waits before the next try, or throws if the fault is final or the budget is spent. */
    public void retryOrThrow(Exception failure, Cancellation cancellation) throws SQLException {
      cancellation.check();
      ServiceError error = ServiceError.from(failure);
      boolean hopeless =
          !hasAnswered
              && error.reason().equals(ServiceError.UNREACHABLE)
              && failures >= RETRIES_OF_UNPROVEN_ADDRESS;
      if (!error.isPassing() || hopeless || !pause(cancellation)) {
        throw error.toSqlException();
      }
      LOG.log(Level.FINE, "Retrying after {0}", error.getMessage());
    }

    /** Waits before the next try. Returns false, at once, if the budget is spent. */
    public boolean pause(Cancellation cancellation) throws SQLException {
      long now = System.nanoTime();
      if (failures == 0) {
        deadline = now + budget.toNanos();
      }
      if (deadline - now <= 0) {
        return false;
      }
      Duration doubled = firstDelay.multipliedBy(1L << Math.min(failures++, 20));
      long delay = Comparators.min(doubled, maxDelay).toNanos();
      long jittered = ThreadLocalRandom.current().nextLong(delay / 2, delay);
      Background.sleep(Duration.ofNanos(Math.min(jittered, deadline - now)), cancellation);
      return true;
    }

    /** Starts afresh, after progress. */
    public void reset() {
      failures = 0;
    }
  }
}

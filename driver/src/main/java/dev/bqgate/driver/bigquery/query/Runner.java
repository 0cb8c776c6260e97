package dev.bqgate.driver.bigquery.query;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.api.services.bigquery.model.JobReference;
import dev.bqgate.dialect.syntax.StatementKind;
import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.bigquery.read.ResultReader;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs a connection's statements on other threads, so that a cancel frees the caller promptly. */
final class Runner {
  /** Enough for a first reply to name its job, and for the job to be told to stop. */
  static final Duration GRACE = QueryRun.FIRST_WAIT.plusSeconds(1);

  private final AtomicBoolean streamsRefused = new AtomicBoolean();
  private final Map<QueryRun, Cancellation> running = new ConcurrentHashMap<>();

  /** A statement on its way. */
  final class Running {
    private final Query query;
    private final Cancellation cancellation;
    private final ResultReader reader;
    private final QueryRun run;
    private final CompletableFuture<QueryRun.Outcome> outcome;

    private Running(Query query, SessionUse session, Cancellation cancellation) {
      this.query = query;
      this.cancellation = cancellation;
      ResultReader.Order kept =
          LargeResults.apply(query, session)
              ? ResultReader.Order.KEPT_BY_PAGES_ONLY
              : ResultReader.Order.KEPT;
      // What a procedure or dynamic SQL orders cannot be seen from here.
      boolean ordered = query.text().hasOrderBy() || query.isScript();
      reader =
          new ResultReader(
              query.account().services(),
              query.settings(),
              query.request(),
              ordered ? kept : ResultReader.Order.ANY,
              streamsRefused);
      run = new QueryRun(query, session, reader, cancellation);
      running.put(run, cancellation);
      outcome = Background.start(run::run);
      var unused = run.stopped().thenRun(() -> running.remove(run));
    }

    /** Completes when the job has ended, which can be after a cancelled caller has left. */
    CompletableFuture<?> end() {
      return outcome;
    }

    JobResults await() throws SQLException {
      try {
        QueryRun.Outcome ended = Background.await(outcome, cancellation);
        if (query.kind() == StatementKind.QUERY) {
          cancellation.check();
          return JobResults.of(query, ended, reader, cancellation);
        }
      } catch (SQLException e) {
        if (!cancellation.isCancelled()) {
          throw e;
        }
        awaitStop();
      }
      // The statement has had its effect, and a cancel from here on must not say otherwise.
      return JobResults.of(query, outcome.join(), reader, new Cancellation());
    }

    /** Throws, unless the cancel came too late to stop a statement that changes something. */
    private void awaitStop() throws SQLException {
      SQLException cancelled = cancellation.failure();
      if (query.kind() == StatementKind.QUERY) {
        if (run.job() != null) {
          settle(run.stopped(), GRACE);
        }
        throw cancelled;
      }
      settle(outcome, GRACE);
      if (!outcome.isDone() || (outcome.isCompletedExceptionally() && run.mayHaveRun())) {
        JobReference job = run.job();
        throw SqlState.exception(
            cancelled.getMessage()
                + " BigQuery has not confirmed that, and may yet complete it."
                + (job == null ? "" : " [job: " + job.getJobId() + "]"),
            cancelled.getSQLState(),
            0,
            null);
      }
      if (outcome.isCompletedExceptionally()) {
        throw cancelled;
      }
    }
  }

  Running start(Query query, SessionUse session, Cancellation cancellation) {
    return new Running(query, session, cancellation);
  }

  /** Cancels what is running, and waits a little for BigQuery to hear of it. */
  void cancelAll() {
    running.values().forEach(Cancellation::cancel);
    settle(
        CompletableFuture.allOf(
            running.keySet().stream().map(QueryRun::stopped).toArray(CompletableFuture<?>[]::new)),
        GRACE);
  }

  /** Waits for the work to end in any way, but no longer than the limit. */
  static void settle(CompletableFuture<?> work, Duration limit) {
    try {
      work.get(limit.toNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      // The caller looks at the work itself if it cares how it went.
    }
  }
}

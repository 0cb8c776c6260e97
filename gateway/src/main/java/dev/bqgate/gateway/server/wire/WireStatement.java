package dev.bqgate.gateway.server.wire;

import static java.util.Objects.requireNonNull;

import dev.bqgate.driver.backend.Backend;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.Result;
import dev.bqgate.driver.backend.Results;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.backend.Statistics;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.remote.protocol.Operation;
import dev.bqgate.driver.remote.protocol.Operation.Part;
import dev.bqgate.driver.remote.protocol.Reply;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Cuts one statement's results into replies. Any thread may close it while another serves it. */
final class WireStatement {
  /** A reply ends with the batch that passes its size, or that arrives after this time. */
  private static final long REPLY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private interface Work<T> {
    T run() throws SQLException;
  }

  private final Cancellation cancellation = new Cancellation();
  private final LongSupplier replyBytes;
  private volatile boolean busy;
  private volatile boolean closed;
  private volatile @Nullable Results results;
  private volatile Result.@Nullable Rows rows;
  private long maxRows;
  private long rowsSent;

  // Looking one result ahead saves the client a call that only learns that there is none.
  private volatile @Nullable Result following;
  private @Nullable SQLException followingFailure;

  WireStatement(LongSupplier replyBytes) {
    this.replyBytes = replyBytes;
  }

  Reply<Part> execute(Backend backend, Request request) throws SQLException {
    return serve(
        () -> {
          maxRows = request.maxRows() > 0 ? request.maxRows() : Long.MAX_VALUE;
          results = backend.execute(request, cancellation);
          lookAhead();
          return takeFollowing();
        });
  }

  long[] executeBatch(Backend backend, Operation.Sets batch) throws SQLException {
    return serve(() -> backend.executeBatch(batch.request(), batch.sets(), cancellation));
  }

  Reply<Part> nextResult() throws SQLException {
    return serve(
        () -> {
          if (rows != null) {
            endRows();
          }
          return takeFollowing();
        });
  }

  Reply<Part> moreRows() throws SQLException {
    return serve(
        () -> {
          Result.Rows open = rows;
          if (open == null) {
            throw SqlState.WRONG_CALL.error("The statement has no open rows.");
          }
          return stretch(open);
        });
  }

  synchronized boolean hasMore() {
    return rows != null || following != null || followingFailure != null;
  }

  void stop(Cancellation.Reason reason) {
    cancellation.cancel(reason);
  }

  void close() {
    closed = true;
    if (busy) {
      cancellation.cancel();
    }
    for (Result result : Arrays.asList(rows, following)) {
      if (result instanceof Result.Rows open) {
        open.batches().close();
      }
    }
    Results open = results;
    if (open != null) {
      open.close();
    }
  }

  private synchronized <T> T serve(Work<T> work) throws SQLException {
    busy = true;
    try {
      checkOpen();
      T answer = work.run();
      // Rows that were closed while being read may have looked finished.
      checkOpen();
      return answer;
    } finally {
      busy = false;
      if (closed) {
        close();
      }
    }
  }

  private void checkOpen() throws SQLException {
    if (closed) {
      throw cancellation.failure();
    }
  }

  private Reply<Part> takeFollowing() throws SQLException {
    if (followingFailure != null) {
      throw followingFailure;
    }
    Result result = following;
    if (result instanceof Result.Rows open) {
      rows = open;
      following = null;
      rowsSent = 0;
      return stretch(open);
    }
    if (result instanceof Result.Count count) {
      lookAhead();
      return Reply.of(part(count.rows(), count.statistics()));
    }
    return Reply.of(part(null, Statistics.NONE));
  }

  private Reply<Part> stretch(Result.Rows open) throws SQLException {
    Long total = open.statistics().totalRows();
    boolean first = rowsSent == 0;
    long deadline = System.nanoTime() + REPLY_NANOS;
    List<Batch> batches = new ArrayList<>();
    for (long bytes = 0; bytes < replyBytes.getAsLong(); ) {
      Batch batch = open.batches().next();
      if (batch == null) {
        endRows();
        break;
      }
      batches.add(batch);
      bytes += batch.byteSize();
      rowsSent += batch.rowCount();
      // The first rows of a long result go at once, since the rest may be slow to start.
      boolean goesOn = total != null && rowsSent < Math.min(total, maxRows);
      if ((first && goesOn) || System.nanoTime() - deadline > 0) {
        break;
      }
    }
    return new Reply<>(
        part(null, open.statistics()), new Reply.Rows(open.batches().fields(), batches));
  }

  private void endRows() {
    requireNonNull(rows).batches().close();
    rows = null;
    lookAhead();
  }

  private void lookAhead() {
    following = null;
    try {
      following = requireNonNull(results).next();
    } catch (SQLException e) {
      followingFailure = e;
    }
  }

  private Part part(@Nullable Long count, Statistics statistics) {
    return new Part(count, statistics, requireNonNull(results).warnings(), rows != null, hasMore());
  }
}

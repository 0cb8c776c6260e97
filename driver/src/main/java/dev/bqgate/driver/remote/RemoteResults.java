package dev.bqgate.driver.remote;

import static java.util.Objects.requireNonNull;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.driver.backend.Result;
import dev.bqgate.driver.backend.Results;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.driver.remote.protocol.Operation;
import dev.bqgate.driver.remote.protocol.Operation.Part;
import dev.bqgate.driver.remote.protocol.Reply;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A remote statement's results. Rows come in stretches of a few megabytes: the next is fetched
 * while this one is read, and no more, so a slow reader holds no socket or thread on either side.
 */
final class RemoteResults implements Results {
  private final RemoteStatement statement;

  /** A query has one result, so closing its rows ends it. */
  private final boolean isQuery;

  private @Nullable Reply<Part> first;
  private volatile Part latest;
  private volatile @Nullable RemoteRows current;
  private volatile boolean closed;

  RemoteResults(RemoteStatement statement, Reply<Part> first, boolean isQuery) {
    this.isQuery = isQuery;
    this.statement = statement;
    this.first = first;
    this.latest = first.value();
    note(first);
  }

  @Override
  public @Nullable Result next() throws SQLException {
    Reply<Part> reply = first;
    first = null;
    if (reply == null) {
      if (closed || isQuery) {
        return null;
      }
      RemoteRows previous = current;
      if (previous != null) {
        previous.passOver();
      }
      if (!latest.more()) {
        return null;
      }
      reply = note(statement.await(statement.ask(Operation.NEXT_RESULT)));
    }
    Part part = reply.value();
    Reply.Rows rows = reply.rows();
    if (rows == null) {
      return part.count() == null ? null : new Result.Count(part.count(), part.statistics());
    }
    RemoteRows stream = new RemoteRows(rows, part.moreRows());
    current = stream;
    return new Result.Rows(stream, part.statistics());
  }

  @Override
  public List<String> warnings() {
    return latest.warnings();
  }

  /** Rows that were taken stay readable, and release the statement when they are closed. */
  @Override
  public void close() {
    closed = true;
    RemoteRows rows = current;
    if (rows == null || rows.stopped || !latest.moreRows()) {
      statement.release();
    }
  }

  private Reply<Part> note(Reply<Part> reply) {
    latest = reply.value();
    if (!reply.value().more()) {
      statement.finished();
    }
    return reply;
  }

  private final class RemoteRows implements BatchStream {
    private final List<Field> fields;
    private final Deque<Batch> arrived = new ArrayDeque<>();
    private @Nullable CompletableFuture<Reply<Part>> coming;
    private volatile boolean stopped;

    RemoteRows(Reply.Rows rows, boolean more) {
      this.fields = rows.fields();
      accept(rows, more);
    }

    @Override
    public List<Field> fields() {
      return fields;
    }

    @Override
    public @Nullable Batch next() throws SQLException {
      while (!stopped && arrived.isEmpty() && coming != null) {
        Reply<Part> reply = note(statement.await(coming));
        accept(requireNonNull(reply.rows()), reply.value().moreRows());
      }
      if (stopped) {
        throw SqlState.WRONG_CALL.error("The rows are closed.");
      }
      return arrived.poll();
    }

    @Override
    public void close() {
      stopped = true;
      if (closed || isQuery) {
        statement.release();
      }
    }

    /** Lets the fetch in flight end, since the gateway serves a statement's calls in turn. */
    void passOver() throws SQLException {
      stopped = true;
      if (coming != null) {
        note(statement.await(coming));
      }
      coming = null;
    }

    private void accept(Reply.Rows rows, boolean more) {
      arrived.addAll(rows.batches());
      coming = more ? statement.ask(Operation.MORE_ROWS) : null;
    }
  }
}

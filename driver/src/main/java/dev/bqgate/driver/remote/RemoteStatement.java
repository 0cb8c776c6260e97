package dev.bqgate.driver.remote;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.remote.protocol.Operation;
import dev.bqgate.driver.remote.protocol.Reply;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A statement that the gateway holds: its calls, and its release when it is cancelled or closed.
 */
final class RemoteStatement {
  /** Long enough for a process that then exits to have told the gateway. */
  private static final long TELL_WAIT_SECONDS = 2;

  /** Well over the time that the gateway itself gives BigQuery to confirm a cancel. */
  private static final long OUTCOME_WAIT_SECONDS = 10;

  private final GatewayLink link;
  private final long number;
  private final AtomicBoolean held = new AtomicBoolean(true);
  private volatile Cancellation cancellation;
  private volatile Cancellation.Registration listening = () -> {};

  RemoteStatement(GatewayLink link, Cancellation cancellation) throws SQLException {
    cancellation.check();
    this.link = link;
    this.cancellation = cancellation;
    this.number = link.nextNumber();
  }

  <Q, A> Reply<A> start(Operation<Q, A> operation, Q question, boolean writes) throws SQLException {
    CompletableFuture<Reply<A>> call =
        Background.start(() -> link.call(operation, question, number, writes));
    if (writes) {
      awaitOutcome(call);
    }
    listening = cancellation.onCancel(this::release);
    return await(call);
  }

  CompletableFuture<Reply<Operation.Part>> ask(Operation<Long, Operation.Part> operation) {
    return Background.start(() -> link.call(operation, number, link.nextNumber(), false));
  }

  <A> Reply<A> await(CompletableFuture<Reply<A>> call) throws SQLException {
    try {
      return call.isDone() ? call.join() : Background.await(call, cancellation);
    } catch (CompletionException e) {
      throw failed(Background.rethrown(requireNonNullElse(e.getCause(), e)));
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  /** Notes that the gateway has given everything, and so has let go by itself. */
  void finished() {
    held.set(false);
    listening.close();
  }

  void release() {
    listening.close();
    if (held.getAndSet(false)) {
      // If this fails, the statement goes when its connection does.
      tell(Operation.RELEASE, number);
    }
  }

  /** A write may be past stopping, and a caller who hears "cancelled" might run it again. */
  private void awaitOutcome(CompletableFuture<?> call) throws SQLException {
    Cancellation asked = cancellation;
    CompletableFuture<Boolean> ended = call.handle((reply, failure) -> true);
    Cancellation.Registration stopping =
        asked.onCancel(
            () -> tell(Operation.STOP, new Operation.Stop(number, requireNonNull(asked.reason()))));
    try (stopping) {
      Background.await(ended, asked);
    } catch (SQLException cancelled) {
      if (!ended.completeOnTimeout(false, OUTCOME_WAIT_SECONDS, TimeUnit.SECONDS).join()) {
        release();
        throw SqlState.exception(
            cancelled.getMessage()
                + " The gateway has not confirmed that, and may yet complete it.",
            cancelled.getSQLState(),
            0,
            null);
      }
    }
    if (asked.isCancelled() && !call.isCompletedExceptionally()) {
      // The cancel came too late, and must not hide the statement's further counts.
      cancellation = new Cancellation();
    }
  }

  private SQLException failed(SQLException failure) {
    release();
    // A statement that the gateway dropped or never started does not know of the timeout.
    return cancellation.reason() == Cancellation.Reason.TIMEOUT
            && SqlState.CANCELLED.matches(failure)
        ? cancellation.failure()
        : failure;
  }

  private <Q> void tell(Operation<Q, Operation.Nothing> operation, Q question) {
    Background.start(() -> link.ask(operation, question))
        .exceptionally(failure -> Operation.Nothing.NOTHING)
        .completeOnTimeout(Operation.Nothing.NOTHING, TELL_WAIT_SECONDS, TimeUnit.SECONDS)
        .join();
  }
}

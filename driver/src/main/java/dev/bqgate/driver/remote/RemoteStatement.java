package dev.bqgate.driver.remote;

import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.remote.protocol.Operation;
import dev.bqgate.driver.remote.protocol.Reply;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A statement that the gateway holds: its calls, and its release when it is cancelled or closed.
 */
final class RemoteStatement {
  /** Long enough for a process that then exits to have told the gateway. */
  private static final long RELEASE_WAIT_SECONDS = 2;

  private final GatewayLink link;
  private final Cancellation cancellation;
  private final long number;
  private final AtomicBoolean held = new AtomicBoolean(true);
  private final Cancellation.Registration listening;

  RemoteStatement(GatewayLink link, Cancellation cancellation) throws SQLException {
    cancellation.check();
    this.link = link;
    this.cancellation = cancellation;
    this.number = link.nextNumber();
    this.listening = cancellation.onCancel(this::tellGateway);
  }

  <Q, A> Reply<A> start(Operation<Q, A> operation, Q question, boolean writes) throws SQLException {
    return await(Background.start(() -> link.call(operation, question, number, writes)));
  }

  CompletableFuture<Reply<Operation.Part>> ask(Operation<Long, Operation.Part> operation) {
    return Background.start(() -> link.call(operation, number, link.nextNumber(), false));
  }

  <A> Reply<A> await(CompletableFuture<Reply<A>> call) throws SQLException {
    try {
      return Background.await(call, cancellation);
    } catch (SQLException e) {
      release();
      // Only this side knows whether a timeout was the reason.
      throw cancellation.isCancelled() && SqlState.CANCELLED.matches(e)
          ? cancellation.failure()
          : e;
    }
  }

  /** Notes that the gateway has given everything, and so has let go by itself. */
  void finished() {
    held.set(false);
    listening.close();
  }

  void release() {
    listening.close();
    tellGateway();
  }

  private void tellGateway() {
    if (held.getAndSet(false)) {
      // If this fails, the statement goes when its connection does.
      Background.start(() -> link.ask(Operation.RELEASE, number))
          .exceptionally(failure -> Operation.Nothing.NOTHING)
          .completeOnTimeout(Operation.Nothing.NOTHING, RELEASE_WAIT_SECONDS, TimeUnit.SECONDS)
          .join();
    }
  }
}

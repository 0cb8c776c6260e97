package dev.bqgate.gateway.server.avatica;

import com.google.common.hash.HashCode;
import dev.bqgate.driver.backend.SqlState;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A statement's latest request and its reply, so that a resent request does not run again.
 *
 * <p>A resent execute has the same bytes as a deliberate second one. To tell them apart, each reply
 * sets a cookie to its serial number: a client that shows an older number never got the reply.
 */
final class LastRequest {
  /** Stands for the cookie of a client that keeps none, and so is trusted to have got its reply. */
  static final long SAW_EVERYTHING = Long.MAX_VALUE;

  /** Stands for the cookie with a request that gets the same answer however often it is sent. */
  static final long SAW_NOTHING = 0;

  private static final AtomicLong SERIALS = new AtomicLong();

  /** One run of a request. */
  static final class Attempt {
    final long serial = SERIALS.incrementAndGet();
    final CompletableFuture<Reply> reply;
    private final HashCode request;
    private volatile boolean sent;

    private Attempt(HashCode request, CompletableFuture<Reply> reply) {
      this.request = request;
      this.reply = reply;
    }

    void markSent() {
      sent = true;
    }
  }

  private final int slot;
  private @Nullable Attempt last;

  /** Slots are reused, which keeps a client's cookies as few as its open statements. */
  LastRequest(int slot) {
    this.slot = slot;
  }

  int slot() {
    return slot;
  }

  String cookieName() {
    return "s" + slot;
  }

  /** Starts the work, or gives the attempt that this request is a repeat of. */
  synchronized Attempt submit(HashCode request, long seen, Supplier<Reply> work, Executor workers)
      throws SQLException {
    if (last != null && last.request.equals(request) && (!last.sent || seen < last.serial)) {
      return last;
    }
    if (last != null && !last.reply.isDone()) {
      throw SqlState.IN_USE.error(
          "The statement is still running an earlier request. Close it to cancel that.");
    }
    last = new Attempt(request, CompletableFuture.supplyAsync(work, workers));
    return last;
  }
}

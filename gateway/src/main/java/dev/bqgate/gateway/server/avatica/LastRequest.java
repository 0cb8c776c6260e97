package dev.bqgate.gateway.server.avatica;

import com.google.common.hash.HashCode;
import dev.bqgate.driver.backend.SqlState;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A statement's latest request and its reply, so that a resent request does not run again.
 *
 * <p>A resent execute has the same bytes as a deliberate second one. To tell them apart, each reply
 * sets a cookie to its serial number: a client that shows an older number never got the reply. For
 * a client without cookies, only a repeat on the socket that carried the reply shows that it did.
 */
final class LastRequest {
  /** Stands for the cookie of a client that keeps none. */
  static final long NO_COOKIES = Long.MAX_VALUE;

  /** Stands for the cookie with a request that gets the same answer however often it is sent. */
  static final long SAW_NOTHING = 0;

  private static final AtomicLong SERIALS = new AtomicLong();

  /** One run of a request. */
  static final class Attempt {
    final long serial = SERIALS.incrementAndGet();
    final CompletableFuture<Reply> reply;
    private final HashCode request;
    private volatile boolean sent;
    private volatile Optional<String> socket = Optional.empty();

    private Attempt(HashCode request, CompletableFuture<Reply> reply) {
      this.request = request;
      this.reply = reply;
    }

    void markSentOn(Optional<String> socket) {
      this.socket = socket;
      sent = true;
    }
  }

  private final int slot;
  private final BooleanSupplier mayRepeatAWrite;
  private @Nullable Attempt last;

  /** Slots are reused, which keeps a client's cookies as few as its open statements. */
  LastRequest(int slot, BooleanSupplier mayRepeatAWrite) {
    this.mayRepeatAWrite = mayRepeatAWrite;
    this.slot = slot;
  }

  int slot() {
    return slot;
  }

  String cookieName() {
    return "s" + slot;
  }

  /** Starts the work, or gives the attempt that this request is a repeat of. */
  synchronized Attempt submit(
      HashCode request, long seen, Optional<String> socket, Supplier<Reply> work, Executor workers)
      throws SQLException {
    if (last != null && last.request.equals(request)) {
      if (!last.sent || seen < last.serial) {
        return last;
      }
      boolean gotReply = seen != NO_COOKIES || (socket.isPresent() && socket.equals(last.socket));
      if (!gotReply && mayRepeatAWrite.getAsBoolean()) {
        throw SqlState.WRONG_STATE.error(
            "This statement has just run the same request, which may have been resent, so it was"
                + " not run again. To repeat it, use a new statement or keep the gateway's cookies.");
      }
    }
    if (last != null && !last.reply.isDone()) {
      throw SqlState.IN_USE.error(
          "The statement is still running an earlier request. Close it to cancel that.");
    }
    last = new Attempt(request, CompletableFuture.supplyAsync(work, workers));
    return last;
  }
}

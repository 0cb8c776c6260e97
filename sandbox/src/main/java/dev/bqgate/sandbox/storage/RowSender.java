package dev.bqgate.sandbox.storage;

import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.common.primitives.Longs;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.fault.Effects;
import dev.bqgate.sandbox.format.RowIterator;
import io.grpc.stub.ServerCallStreamObserver;
import java.io.IOException;
import java.util.function.Supplier;

/** Serves one ReadRows call, no faster than the client reads. */
final class RowSender {
  private static final long MAX_MESSAGE_BYTES = 8 << 20;

  private final ServerCallStreamObserver<ReadRowsResponse> replies;
  private final Effects effects;
  private final long rowsPerMessage;

  RowSender(
      ServerCallStreamObserver<ReadRowsResponse> replies, Effects effects, long rowsPerMessage) {
    this.replies = replies;
    this.effects = effects;
    this.rowsPerMessage = Math.max(1, Math.min(rowsPerMessage, effects.pageSize()));
    replies.setOnReadyHandler(this::wake);
    replies.setOnCancelHandler(
        () -> {
          effects.abandon();
          wake();
        });
  }

  void send(Supplier<RowRange> stream, long offset) {
    try {
      effects.beforeWork();
      if (effects.losesReply()) {
        throw GrpcCalls.brokenConnection();
      }
      sendRows(stream.get(), offset);
      effects.afterWork();
      replies.onCompleted();
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      replies.onError(GrpcCalls.toStatus(e));
    }
  }

  private void sendRows(RowRange range, long offset) throws IOException, InterruptedException {
    if (offset < 0 || offset > range.size()) {
      throw new ApiException(416, "outOfRange", "The offset " + offset + " is outside the stream.");
    }
    long total = Longs.min(range.size() - offset, effects.dropsAfter(), effects.endsAfter());
    long sent = 0;
    try (RowIterator rows =
            new RowIterator(range.rows(), range.from() + offset, range.from() + offset + total);
        RowEncoder encoder = range.newEncoder()) {
      while (sent < total && awaitReady()) {
        if (sent == effects.pausesAfter()) {
          effects.pause();
        }
        long room =
            Math.min(
                rowsPerMessage,
                sent < effects.pausesAfter() ? effects.pausesAfter() - sent : total);
        long count = 0;
        for (;
            count < room && rows.hasNext() && encoder.bufferedBytes() < MAX_MESSAGE_BYTES;
            count++) {
          encoder.add(rows.next());
        }
        ReadRowsResponse.Builder message = ReadRowsResponse.newBuilder().setRowCount(count);
        encoder.drainTo(message, sent == 0);
        message
            .getStatsBuilder()
            .getProgressBuilder()
            .setAtResponseStart((double) (offset + sent) / range.size())
            .setAtResponseEnd((double) (offset + sent + count) / range.size());
        replies.onNext(message.build());
        sent += count;
      }
    }
    if (sent == effects.dropsAfter()) {
      throw GrpcCalls.brokenConnection();
    }
  }

  /** Returns false if the client has gone. */
  private synchronized boolean awaitReady() throws InterruptedException {
    while (!replies.isReady() && !replies.isCancelled()) {
      wait();
    }
    return !replies.isCancelled();
  }

  private synchronized void wake() {
    notifyAll();
  }
}

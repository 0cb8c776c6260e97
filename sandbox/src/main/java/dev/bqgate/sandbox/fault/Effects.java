package dev.bqgate.sandbox.fault;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The faults that apply to one request. The code that serves the request acts them out. */
public final class Effects {
  private final Request request;
  private final CompletableFuture<Boolean> abandoned = new CompletableFuture<>();

  final List<Consumer<Effects>> before = new ArrayList<>();
  final List<Consumer<Effects>> after = new ArrayList<>();
  Runnable pause = () -> {};
  long pausesAfter = Long.MAX_VALUE;
  boolean losesReply;
  boolean cutsReply;
  int pageSize = Integer.MAX_VALUE;
  long dropsAfter = Long.MAX_VALUE;
  long endsAfter = Long.MAX_VALUE;

  Effects(Request request) {
    this.request = request;
  }

  /** Waits or throws, ahead of the work. */
  public void beforeWork() {
    before.forEach(step -> step.accept(this));
  }

  /** Waits or throws, between the work and the reply. */
  public void afterWork() {
    after.forEach(step -> step.accept(this));
  }

  /** Ends any hold or delay, because nobody wants the outcome any more. */
  public void abandon() {
    abandoned.complete(true);
  }

  /** Whether a test has a hand in when the work starts or ends. */
  public boolean stalls() {
    return !before.isEmpty() || !after.isEmpty();
  }

  public boolean losesReply() {
    return losesReply;
  }

  public boolean cutsReply() {
    return cutsReply;
  }

  /** The most rows or items that a page or a stream's message may hold. */
  public int pageSize() {
    return pageSize;
  }

  /** The rows after which a stream breaks. */
  public long dropsAfter() {
    return dropsAfter;
  }

  /** The rows after which a stream or a page claims to be the last. */
  public long endsAfter() {
    return endsAfter;
  }

  /** The rows after which a stream calls {@link #pause}. */
  public long pausesAfter() {
    return pausesAfter;
  }

  public void pause() {
    pause.run();
  }

  void waitAt(Gate gate) {
    gate.pass(request, abandoned);
  }

  CompletableFuture<Boolean> abandoned() {
    return abandoned;
  }
}

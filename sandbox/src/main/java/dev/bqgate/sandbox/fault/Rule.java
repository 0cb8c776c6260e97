package dev.bqgate.sandbox.fault;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Picks requests and says what goes wrong with them. Narrow it first; it is armed by the method
 * that names the fault.
 */
public final class Rule {
  private final Scenario scenario;
  private Predicate<Request> filter;
  private long toSkip;
  private long remaining;
  private Consumer<Effects> fault = effects -> {};

  Rule(Scenario scenario, Set<Call> calls, long times) {
    this.scenario = scenario;
    this.filter = request -> calls.contains(request.call());
    this.remaining = times;
  }

  /** Only requests that pass the test. */
  public Rule matching(Predicate<Request> test) {
    filter = filter.and(test);
    return this;
  }

  /** Only requests whose path, parameters or body hold the text. */
  public Rule containing(String text) {
    return matching(request -> request.contains(text));
  }

  /** Spares the first matching requests. */
  public Rule skipping(int count) {
    toSkip = count;
    return this;
  }

  /** Answers with an error and does nothing. Over gRPC the status becomes its canonical code. */
  public void fail(int status, String reason) {
    fail(status, reason, "Injected fault: " + reason);
  }

  public void fail(int status, String reason, String message) {
    run(() -> refuse(status, reason, message));
  }

  /** Does the work, then answers with an error. */
  public void failAfterWork(int status, String reason) {
    runAfterWork(() -> refuse(status, reason, "Injected fault: " + reason));
  }

  /** Refuses for want of an IAM permission, such as {@code bigquery.readsessions.create}. */
  public void deny(String permission) {
    fail(403, "accessDenied", "Access Denied: User does not have " + permission + " permission.");
  }

  /** Waits before doing the work. */
  public void delay(Duration time) {
    Consumer<Effects> pause =
        effects ->
            effects.abandoned().copy().completeOnTimeout(false, time.toNanos(), NANOSECONDS).join();
    arm(effects -> effects.before.add(pause));
  }

  /** Does nothing until the gate is released. */
  public Gate hold() {
    Gate gate = scenario.newGate();
    arm(effects -> effects.before.add(held -> held.waitAt(gate)));
    return gate;
  }

  /** Does the work, and keeps the reply back until the gate is released. */
  public Gate holdReply() {
    Gate gate = scenario.newGate();
    arm(effects -> effects.after.add(held -> held.waitAt(gate)));
    return gate;
  }

  /** Pauses a read stream once this call has sent that many rows, until the gate is released. */
  public Gate holdStream(long afterRows) {
    Gate gate = scenario.newGate();
    arm(
        effects -> {
          effects.pausesAfter = afterRows;
          effects.pause = () -> effects.waitAt(gate);
        });
    return gate;
  }

  /** Does the work, then closes the connection with no reply. Over gRPC that is UNAVAILABLE. */
  public void loseReply() {
    arm(effects -> effects.losesReply = true);
  }

  /** Closes the HTTP connection halfway through the reply's body. */
  public void cutReply() {
    arm(effects -> effects.cutsReply = true);
  }

  /** Puts at most this many rows or items in a page, or rows in a message of a read stream. */
  public void shortPages(int size) {
    arm(effects -> effects.pageSize = size);
  }

  /** Breaks a read stream with UNAVAILABLE once this call has sent that many rows. */
  public void dropStream(long afterRows) {
    arm(effects -> effects.dropsAfter = afterRows);
  }

  /**
   * Ends a read stream with OK, or a page with no token, once this call has sent that many rows.
   */
  public void endEarly(long afterRows) {
    arm(effects -> effects.endsAfter = afterRows);
  }

  /** Runs the test's own code just before the work, to stage a race. */
  public void run(Runnable action) {
    arm(effects -> effects.before.add(unused -> action.run()));
  }

  /** Runs the test's own code between the work and the reply. */
  public void runAfterWork(Runnable action) {
    arm(effects -> effects.after.add(unused -> action.run()));
  }

  private static void refuse(int status, String reason, String message) {
    throw new ApiException(status, reason, message);
  }

  private void arm(Consumer<Effects> fault) {
    this.fault = fault;
    scenario.add(this);
  }

  /** Called under the scenario's lock. Returns whether the fault was applied. */
  boolean applyTo(Request request, Effects effects) {
    if (remaining == 0 || !filter.test(request) || toSkip-- > 0) {
      return false;
    }
    remaining--;
    fault.accept(effects);
    return true;
  }
}

package dev.bqgate.sandbox.fault;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One test's view of a sandbox. While it is open it logs every request, and its faults and limits
 * apply. Closing it undoes them all.
 *
 * <pre>{@code
 * try (Scenario scenario = sandbox.scenario()) {
 *   scenario.once(Call.JOBS_INSERT).loseReply();
 *   loadTheFile();
 *   assertThat(scenario.requests(Call.JOB_RUN)).hasSize(1);
 * }
 * }</pre>
 *
 * Where a method takes calls, giving none means every request, which leaves out {@link
 * Call#JOB_RUN}.
 */
public final class Scenario implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 120;

  private final Faults faults;
  private final List<Request> log = new ArrayList<>();
  private final List<Rule> rules = new ArrayList<>();
  private final List<Gate> gates = new ArrayList<>();
  private final Map<Limit, Long> limits = new EnumMap<>(Limit.class);
  private int faultsInjected;

  Scenario(Faults faults) {
    this.faults = faults;
  }

  /** Starts a rule for the next one of these calls. */
  public Rule once(Call... calls) {
    return times(1, calls);
  }

  public Rule times(int times, Call... calls) {
    return new Rule(this, setOf(calls), times);
  }

  public Rule always(Call... calls) {
    return new Rule(this, setOf(calls), Long.MAX_VALUE);
  }

  /** Changes one of the service's limits. */
  public synchronized Scenario limit(Limit limit, long value) {
    limits.put(limit, value);
    return this;
  }

  /** The logged requests for these calls, in order of arrival. */
  public synchronized List<Request> requests(Call... calls) {
    Set<Call> wanted = setOf(calls);
    return log.stream().filter(request -> wanted.contains(request.call())).toList();
  }

  /** The names of all logged requests, in order of arrival. */
  public List<Call> calls() {
    return requests().stream().map(Request::call).toList();
  }

  /** The SQL of each query that was run, in order. Dry runs and refused requests are left out. */
  public List<String> queries() {
    return requests(Call.JOB_RUN).stream()
        .map(job -> job.json().at("/configuration/query/query").asText())
        .filter(sql -> !sql.isEmpty())
        .toList();
  }

  /** Returns the first logged request for the call, waiting for one if need be. */
  public Request await(Call call) throws InterruptedException {
    return await(request -> request.call() == call);
  }

  public synchronized Request await(Predicate<Request> test) throws InterruptedException {
    long deadline = System.nanoTime() + SECONDS.toNanos(PATIENCE_SECONDS);
    while (log.stream().noneMatch(test)) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        throw new IllegalStateException("No such request came in " + PATIENCE_SECONDS + " s");
      }
      NANOSECONDS.timedWait(this, left);
    }
    return log.stream().filter(test).findFirst().orElseThrow();
  }

  /** How often a rule has matched, so that a test can prove that its fault happened. */
  public synchronized int faultsInjected() {
    return faultsInjected;
  }

  public synchronized void clearLog() {
    log.clear();
  }

  /** Removes every rule and releases every gate. The log and the limits stay. */
  public synchronized void clearFaults() {
    rules.clear();
    gates.forEach(Gate::release);
    gates.clear();
  }

  @Override
  public void close() {
    faults.remove(this);
    clearFaults();
  }

  synchronized void add(Rule rule) {
    rules.add(rule);
  }

  synchronized Gate newGate() {
    Gate gate = new Gate();
    gates.add(gate);
    return gate;
  }

  synchronized @Nullable Long valueOf(Limit limit) {
    return limits.get(limit);
  }

  synchronized void observe(Request request, Effects effects) {
    log.add(request);
    notifyAll();
    for (Rule rule : rules) {
      if (rule.applyTo(request, effects)) {
        faultsInjected++;
      }
    }
  }

  private static Set<Call> setOf(Call... calls) {
    return calls.length == 0
        ? EnumSet.complementOf(EnumSet.of(Call.JOB_RUN))
        : EnumSet.of(calls[0], calls);
  }
}

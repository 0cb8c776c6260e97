package dev.bqgate.sandbox.job;

import dev.bqgate.dialect.type.TableName;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.fault.Faults;
import dev.bqgate.sandbox.fault.Limit;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Counts changes to each table. The counts follow its name, so dropping it does not reset them. */
public final class TableQuotas {
  private final Faults faults;
  private final Clock clock;
  private final Map<TableName, Deque<Instant>> writes = new HashMap<>();
  private final Map<TableName, Deque<Instant>> updates = new HashMap<>();

  public TableQuotas(Faults faults, Clock clock) {
    this.faults = faults;
    this.clock = clock;
  }

  /** Counts a change of a table's metadata, or refuses it. */
  public synchronized void countUpdate(TableName table) {
    if (!admit(updates, table, Duration.ofSeconds(10), Limit.TABLE_UPDATES_PER_10_SECONDS)) {
      throw new ApiException(
          403,
          "rateLimitExceeded",
          "Exceeded rate limits: too many table update operations for this table.");
    }
  }

  /** Counts a job that writes to a table, or refuses it. */
  synchronized void countWrite(TableName table) {
    if (!admit(writes, table, Duration.ofDays(1), Limit.TABLE_WRITES_PER_DAY)) {
      throw new ApiException(
          403,
          "quotaExceeded",
          "Quota exceeded: Your table exceeded quota for imports or query appends per table.");
    }
    countUpdate(table);
  }

  private boolean admit(
      Map<TableName, Deque<Instant>> history, TableName table, Duration window, Limit limit) {
    Instant now = clock.instant();
    Deque<Instant> times = history.computeIfAbsent(table, unused -> new ArrayDeque<>());
    times.removeIf(time -> !time.isAfter(now.minus(window)));
    return times.size() < faults.valueOf(limit) && times.add(now);
  }
}

package dev.bqgate.sandbox.engine.store;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A DuckDB table that is written once, with columns c0, c1 and so on, and row ids from 0.
 * Snapshots, time travel and transactions are all lists of segments.
 */
public final class Segment {
  private static final String PREFIX = "segment_";

  private final String name;
  private final long count;
  private final Map<String, Long> sums = new ConcurrentHashMap<>();

  Segment(String name, long count) {
    this.name = name;
    this.count = count;
  }

  static String newName() {
    return PREFIX + UUID.randomUUID().toString().replace('-', '_');
  }

  static boolean isName(String table) {
    return table.startsWith(PREFIX);
  }

  public String name() {
    return name;
  }

  public long count() {
    return count;
  }

  long sum(Database database, String expression) {
    return sums.computeIfAbsent(
        expression,
        e -> database.number("SELECT CAST(sum(%s) AS BIGINT) FROM %s".formatted(e, name)));
  }
}

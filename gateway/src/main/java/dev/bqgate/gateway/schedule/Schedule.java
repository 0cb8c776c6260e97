package dev.bqgate.gateway.schedule;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A schedule as the state holds it.
 *
 * @param properties the settings of the connection that gave its statement, which decide its
 *     meaning
 * @param nextRunTime the first run time that is not yet in the queue
 * @param failures how often in a row its first queued run, or its event-driven run, has failed
 * @param notBefore the end of its wait after a failure, or before it looks for events again
 */
record Schedule(
    Definition definition,
    String owner,
    Map<String, String> properties,
    Instant createdAt,
    boolean paused,
    @Nullable Instant nextRunTime,
    int failures,
    @Nullable Instant notBefore) {

  String name() {
    return definition.name();
  }
}

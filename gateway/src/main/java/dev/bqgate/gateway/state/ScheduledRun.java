package dev.bqgate.gateway.state;

import java.time.Instant;

/**
 * The occasion of a run that a schedule started.
 *
 * @param runTime the instant that the run is for, which a late run or a backfill has long passed
 */
public record ScheduledRun(String schedule, Instant runTime) {}

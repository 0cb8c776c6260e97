package dev.bqgate.gateway.procedure;

import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.gateway.access.Caller;
import dev.bqgate.gateway.state.ScheduledRun;
import java.util.Optional;

/** Who makes a call, how they can stop it, and the schedule that it is for, if any. */
public record Origin(Caller caller, Cancellation cancellation, Optional<ScheduledRun> scheduled) {

  public static Origin of(Caller caller, Cancellation cancellation) {
    return new Origin(caller, cancellation, Optional.empty());
  }
}

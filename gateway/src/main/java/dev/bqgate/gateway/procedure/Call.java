package dev.bqgate.gateway.procedure;

import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.access.Caller;
import dev.bqgate.gateway.state.Locks;
import dev.bqgate.gateway.state.ScheduledRun;
import dev.bqgate.gateway.state.State;
import java.sql.SQLException;
import java.util.Optional;

/** Everything that a procedure's body is given. */
public record Call(
    Arguments arguments,
    Caller caller,
    Cancellation cancellation,
    Optional<ScheduledRun> scheduled,
    State state) {

  /** The value of an argument that is required or has a default. */
  public <T> T get(Argument<T> argument) {
    return arguments.get(argument);
  }

  public <T> Optional<T> find(Argument<T> argument) {
    return arguments.find(argument);
  }

  /** Takes the lock that keeps two runs from writing to one target, or says that one is. */
  public Locks.Lock lockTarget(String target) throws SQLException {
    Optional<Locks.Lock> lock = state.locks().tryAcquire("target " + target);
    if (lock.isEmpty()) {
      throw SqlState.IN_USE.error(
          "Another run is writing to %s. Try again when it has ended; bqgate.runs shows it."
              .formatted(target));
    }
    return lock.get();
  }
}

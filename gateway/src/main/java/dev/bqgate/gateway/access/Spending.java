package dev.bqgate.gateway.access;

import dev.bqgate.driver.backend.SqlState;
import java.sql.SQLException;

/** What one statement takes of its user's bytes for the day. */
public final class Spending {
  private final Usage usage;
  private final User user;
  private long reserved;
  private long charged;

  Spending(Usage usage, User user) {
    this.usage = usage;
    this.user = user;
  }

  public boolean hasDailyLimit() {
    return user.limits().bytesPerDay().isPresent();
  }

  /** The most that this statement could still spend today. */
  public synchronized long available() throws SQLException {
    return hasDailyLimit() ? usage.left(user.name(), dailyLimit()) + reserved : Long.MAX_VALUE;
  }

  /**
   * Keeps the user's other statements from spending these bytes, or refuses if too few are left.
   */
  public synchronized void reserve(long bytes) throws SQLException {
    if (!hasDailyLimit() || bytes == 0) {
      return;
    }
    if (!usage.reserve(user.name(), bytes, dailyLimit())) {
      throw SqlState.LIMIT_EXCEEDED.error(
          ("The statement needs %d bytes, but %s has %d left of a daily limit of %d, counting"
                  + " statements that are running. The day ends at midnight UTC.")
              .formatted(bytes, user.name(), usage.left(user.name(), dailyLimit()), dailyLimit()));
    }
    reserved += bytes;
  }

  /** Counts bytes as spent, in place of as many reserved ones. */
  public synchronized void charge(long bytes) {
    if (bytes > 0) {
      usage.charge(user.name(), bytes);
      charged += bytes;
      release(Math.min(bytes, reserved));
    }
  }

  public synchronized long charged() {
    return charged;
  }

  /** Gives back what was reserved and not spent. */
  public synchronized void settle() {
    release(reserved);
  }

  private void release(long bytes) {
    usage.release(user.name(), bytes);
    reserved -= bytes;
  }

  private long dailyLimit() {
    return user.limits().bytesPerDay().orElseThrow();
  }
}

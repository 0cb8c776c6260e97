package dev.bqgate.gateway.transfer.importing;

import dev.bqgate.gateway.state.Run;
import dev.bqgate.gateway.state.WatermarkList;
import dev.bqgate.gateway.transfer.importing.table.Mode;
import dev.bqgate.gateway.transfer.importing.table.TargetTable;
import dev.bqgate.gateway.transfer.importing.table.TargetWatermarks;
import dev.bqgate.gateway.transfer.incremental.Cursor;
import dev.bqgate.gateway.transfer.incremental.Feed;
import dev.bqgate.gateway.transfer.incremental.Watermark;
import dev.bqgate.gateway.transfer.incremental.WatermarkKey;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Keeps a target's watermarks true to its rows, and refuses one that no longer is. */
final class Positions {
  private final TargetTable target;
  private final TargetWatermarks stored;
  private final WatermarkKey key;
  private final WatermarkList listing;
  private final Run run;

  Positions(TargetTable target, WatermarkKey key, WatermarkList listing, Run run) {
    this.target = target;
    this.stored = target.watermarks();
    this.key = key;
    this.listing = listing;
    this.run = run;
  }

  Optional<Watermark> load() throws SQLException {
    stored.prepare();
    forgetIfTargetIsGone();
    Optional<Watermark> previous = stored.load(key.name());
    target.settle();
    return previous;
  }

  void requireStillValid(Optional<Watermark> previous, Feed feed, Cursor cursor, Mode mode)
      throws SQLException {
    boolean exists = target.exists();
    boolean hasRows = exists && !target.isEmpty();
    String version = exists ? target.version() : "";
    target.settle();
    if (previous.isEmpty()) {
      if (hasRows && mode == Mode.APPEND) {
        run.note(
            "There was no watermark, so the whole source was added to the rows already there.");
      }
      return;
    }
    Watermark watermark = previous.get();
    watermark.requireSame(key, feed.withTargetVersion(version), cursor);
    if (watermark.isSetByHand()) {
      run.note(
          "The run started after " + watermark.positionText() + ", where reset_watermark put it.");
    }
    if (watermark.rowsDelivered() > 0 && !hasRows) {
      if (version.isEmpty()) {
        throw Watermark.outdated(key, "the target has lost all of its rows");
      }
      run.note(
          "The target had been emptied. To get its earlier rows back, run "
              + key.resetCall("")
              + ".");
    }
  }

  /** Stores the next watermark in the transaction that holds the run's rows. */
  void advance(Optional<Watermark> previous, Watermark next) throws SQLException {
    stored.replace(key.name(), previous, next);
  }

  void forgetIfTargetIsGone() throws SQLException {
    for (String name : target.exists() ? List.<String>of() : stored.names()) {
      // One that was set by hand has delivered nothing, and stands for a table yet to be made.
      if (!stored.load(name).orElseThrow().isSetByHand()) {
        stored.delete(name);
        listing.remove(key.target(), name);
        run.note("The target had been dropped, so its watermark was dropped too.");
      }
    }
    target.settle();
  }

  /** Makes the next incremental run ask, since it would repeat rows that a replace has written. */
  void outdateAll() throws SQLException {
    for (String name : stored.names()) {
      Optional<Watermark> old = stored.load(name);
      Watermark watermark = old.orElseThrow();
      stored.replace(name, old, watermark.in(watermark.feed().withTargetVersion("replaced")));
    }
  }
}

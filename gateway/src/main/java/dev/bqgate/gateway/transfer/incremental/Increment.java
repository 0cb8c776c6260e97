package dev.bqgate.gateway.transfer.incremental;

import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.ValueText;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.driver.batch.Column;
import dev.bqgate.gateway.state.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The new rows of one run, and the watermark after them. It wraps a read of the rows from {@link
 * Cursor#start} on, in any order, and drops those that earlier runs delivered. The next watermark
 * comes from the rows read alone, so a row that commits meanwhile is never passed over.
 */
public final class Increment implements BatchStream {
  private final BatchStream source;
  private final Cursor cursor;
  private final Optional<Watermark> previous;
  private final int[] cursorIndexes;
  private final List<ColumnType> columns;
  private final RowHasher hasher;
  private final @Nullable RowHasher previousHasher;
  private final Fingerprints delivered;
  private final FingerprintLog log;
  private final @Nullable Object start;

  /** The first value of the previous position. */
  private final @Nullable Object reached;

  /** The previous position, if it alone decides which rows with a cursor are new. */
  private final List<@Nullable Object> strictlyAfter;

  private List<@Nullable Object> position;
  private @Nullable Object windowStart;
  private long windowMoves;
  private long rowsNew;
  private long rowsNewAmongOld;
  private long rowsNewWithoutCursor;
  private long rowsSkippedWithoutCursor;
  private boolean exhausted;

  /** Takes over the source, which the caller closes only if this throws. */
  public Increment(
      BatchStream source, Cursor cursor, WatermarkKey key, Optional<Watermark> previous)
      throws SQLException {
    this(source, cursor, key, previous, source.fields());
  }

  /** Recognizes a row by its cursor and the given columns alone. */
  public Increment(
      BatchStream source,
      Cursor cursor,
      WatermarkKey key,
      Optional<Watermark> previous,
      List<Field> identity)
      throws SQLException {
    if (previous.isPresent()) {
      previous.get().requireCursor(key, cursor);
    }
    List<Field> fields = source.fields();
    this.source = source;
    this.cursor = cursor;
    this.previous = previous;
    this.cursorIndexes =
        cursor.columns().stream().mapToInt(field -> Field.indexOf(fields, field.name())).toArray();
    this.columns =
        RowHasher.columnsOf(Stream.concat(identity.stream(), cursor.columns().stream()).toList());
    this.hasher = new RowHasher(fields, columns);
    this.delivered = previous.map(Watermark::fingerprints).orElseGet(Fingerprints::none);
    this.start = cursor.start(previous).orElse(null);
    this.windowStart = start;
    this.position =
        previous.isEmpty() ? new ArrayList<>() : cursor.parse(previous.get().position());

    this.reached = position.isEmpty() ? null : position.get(0);

    Watermark.Window window =
        previous.map(Watermark::window).orElseGet(() -> new Watermark.Window(null, columns));
    this.strictlyAfter = window.start() == null ? position : new ArrayList<>();
    if (window.columns().equals(columns)
        || (delivered.size() == 0 && !window.columns().isEmpty())) {
      this.previousHasher = hasher;
    } else if (!window.columns().isEmpty()
        && RowHasher.columnsOf(fields).containsAll(window.columns())) {
      this.previousHasher = new RowHasher(fields, window.columns());
    } else if (window.start() == null && !position.isEmpty()) {
      this.previousHasher = null;
    } else {
      throw columnsChanged(key, previous.orElseThrow());
    }
    try {
      this.log = new FingerprintLog();
    } catch (IOException e) {
      throw diskFailure(e);
    }
  }

  private static SQLException columnsChanged(WatermarkKey key, Watermark previous) {
    String text = previous.positionText();
    return SqlState.WRONG_STATE.error(
        ("A column of the source is gone or has another type, so the rows that %s already has can"
                + " no longer be recognized. The columns were (%s). To go on, run %s.")
            .formatted(
                key.target(),
                ColumnType.list(previous.window().columns()),
                key.resetCall(text == null ? "" : "position => " + Literals.string(text))));
  }

  @Override
  public List<Field> fields() {
    return source.fields();
  }

  @Override
  public @Nullable Batch next() throws SQLException {
    Batch batch = source.next();
    if (batch == null) {
      exhausted = true;
      return null;
    }
    @Nullable Object[] firsts = new Object[batch.rowCount()];
    Column first = batch.column(cursorIndexes[0]);
    for (int row = 0; row < firsts.length; row++) {
      Object value = first.value(row);
      firsts[row] = ValueOrder.isUnordered(value) ? null : value;
    }
    // Advancing first spares the fingerprints of all rows that this batch itself leaves behind.
    advance(batch, firsts);
    BitSet fresh = new BitSet(firsts.length);
    try {
      for (int row = 0; row < firsts.length; row++) {
        Object value = firsts[row];
        if (value == null ? isNewWithoutCursor(batch, row) : isNew(batch, row, value)) {
          fresh.set(row);
        }
      }
    } catch (IOException e) {
      throw diskFailure(e);
    }
    rowsNew += fresh.cardinality();
    return fresh.cardinality() == firsts.length ? batch : batch.take(fresh.stream().toArray());
  }

  private void advance(Batch batch, @Nullable Object[] firsts) {
    Object greatest = position.isEmpty() ? null : position.get(0);
    for (Object value : firsts) {
      if (ValueOrder.compare(value, greatest) > 0) {
        greatest = value;
      }
    }
    if (greatest == null) {
      return;
    }
    for (int row = 0; row < firsts.length; row++) {
      if (ValueOrder.compare(firsts[row], greatest) == 0
          && (position.isEmpty() || compare(batch, row, position) > 0)) {
        position = new ArrayList<>();
        for (int index : cursorIndexes) {
          position.add(batch.column(index).value(row));
        }
      }
    }
    Object least = cursor.lookBackFrom(greatest);
    if (ValueOrder.compare(least, windowStart) > 0) {
      windowStart = least;
      windowMoves++;
    }
  }

  private int compare(Batch batch, int row, List<@Nullable Object> other) {
    for (int i = 0; i < other.size(); i++) {
      int order = ValueOrder.compare(batch.column(cursorIndexes[i]).value(row), other.get(i));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private boolean isNew(Batch batch, int row, Object first) throws IOException {
    if (ValueOrder.compare(first, start) < 0) {
      return false;
    }
    boolean remember = !cursor.unique() && ValueOrder.compare(first, windowStart) >= 0;
    long fingerprint = remember ? hasher.hash(batch, row) : 0;
    if (remember) {
      log.add(rank(first), fingerprint);
    }
    if (!strictlyAfter.isEmpty()) {
      return compare(batch, row, strictlyAfter) > 0;
    }
    if (delivered.size() == 0 || previousHasher == null) {
      return true;
    }
    boolean reusable = remember && previousHasher == hasher;
    if (delivered.take(reusable ? fingerprint : previousHasher.hash(batch, row))) {
      return false;
    }
    if (ValueOrder.compare(first, reached) <= 0) {
      rowsNewAmongOld++;
    }
    return true;
  }

  private boolean isNewWithoutCursor(Batch batch, int row) throws IOException {
    long fingerprint = hasher.hash(batch, row);
    log.add(FingerprintLog.ALWAYS, fingerprint);
    if (previousHasher == null) {
      rowsSkippedWithoutCursor++;
      return false;
    }
    if (delivered.take(previousHasher == hasher ? fingerprint : previousHasher.hash(batch, row))) {
      return false;
    }
    rowsNewWithoutCursor++;
    return true;
  }

  /**
   * A number that grows with the cursor. Without a lookback, any row in the window is at its start.
   */
  private long rank(Object first) {
    return cursor.lookback() > 0 ? cursor.ordinal(first) : windowMoves;
  }

  /**
   * The watermark to commit with the new rows. Call it once, after the last batch.
   *
   * @param overwrites whether a row replaces the target's row of its key. A row that is gone is
   *     then forgotten, since it must be written again if it comes back
   */
  public Watermark watermark(Feed feed, boolean overwrites) throws SQLException {
    if (!exhausted) {
      throw new IllegalStateException("A watermark needs every row to have been read");
    }
    try {
      if (!overwrites) {
        keepRowsThatWereNotSeen();
      }
      delivered.discard();
      Fingerprints remembered = log.from(windowStart == null ? 0 : rank(windowStart));
      String from =
          windowStart == null || cursor.unique()
              ? null
              : ValueText.format(cursor.first().type(), windowStart);
      return Watermark.of(
          feed,
          cursor.columnTypes(),
          cursor.format(position),
          new Watermark.Window(from, columns),
          previous.map(Watermark::rowsDelivered).orElse(0L) + rowsNew,
          remembered);
    } catch (IOException e) {
      throw diskFailure(e);
    }
  }

  // A source that is emptied and refilled shows nothing for a while, and then its old rows again.
  private void keepRowsThatWereNotSeen() throws IOException {
    if (windowMoves == 0 && strictlyAfter.isEmpty() && previousHasher == hasher) {
      for (int i = 0; i < delivered.size(); i++) {
        if (!delivered.isTaken(i)) {
          log.add(FingerprintLog.ALWAYS, delivered.get(i));
        }
      }
    }
  }

  /**
   * How many of the new rows may be old ones with other values, since as many old ones are gone.
   */
  public long rowsPerhapsChanged() {
    return Math.min(rowsNewAmongOld + rowsNewWithoutCursor, delivered.remaining());
  }

  /** Whether the run goes on from where an earlier run ended, rather than from a reset. */
  public boolean resumes() {
    return previous.isPresent() && previous.get().window().start() != null;
  }

  /** Tells the user about rows that had no cursor, and about a lookback that was cut short. */
  public void report(Run run) throws SQLException {
    String column = cursor.first().name();
    if (start != null && reached != null && resumes()) {
      if (ValueOrder.compare(cursor.lookBackFrom(reached), start) < 0) {
        run.note(
            "The lookback reached only to %s, because earlier runs remembered no rows before that."
                .formatted(ValueText.format(cursor.first().type(), start)));
      }
    }
    if (rowsNewWithoutCursor > 0) {
      run.note("Rows delivered with no value in %s: %d.".formatted(column, rowsNewWithoutCursor));
    }
    if (rowsSkippedWithoutCursor > 0) {
      run.note(
          "Rows with no value in %s, taken to be from before the position and not delivered: %d."
              .formatted(column, rowsSkippedWithoutCursor));
    }
  }

  @Override
  public void close() {
    source.close();
    try {
      log.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static SQLException diskFailure(IOException cause) {
    return SqlState.IO_ERROR.error(
        "Cannot keep row fingerprints in a temporary file: " + cause, cause);
  }
}

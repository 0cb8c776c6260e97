package dev.bqgate.gateway.transfer.incremental;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.ValueText;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.state.WatermarkList;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How far a source has been delivered to a target, and which rows near that point have been. */
public final class Watermark {

  /**
   * The rows that are remembered: those with no cursor, and those from {@code start} on.
   *
   * @param start null if only the position tells which rows with a cursor were delivered
   * @param columns what the fingerprints cover; empty if no row is remembered at all
   */
  record Window(@Nullable String start, List<ColumnType> columns) {
    static final Window NONE = new Window(null, List.of());
  }

  /**
   * All but the fingerprints. Its JSON is the stored format.
   *
   * @param cursor empty if the position was set by hand before any run
   * @param position the greatest cursor delivered; empty if no row has had one
   */
  record Header(
      int format,
      Feed feed,
      List<ColumnType> cursor,
      List<@Nullable String> position,
      Window window,
      long rowsDelivered) {
    static final int FORMAT = 1;
  }

  private final String revision;
  private final Header header;
  private final Fingerprints fingerprints;

  Watermark(String revision, Header header, Fingerprints fingerprints) {
    this.revision = revision;
    this.header = header;
    this.fingerprints = fingerprints;
  }

  static Watermark of(
      Feed feed,
      List<ColumnType> cursor,
      List<@Nullable String> position,
      Window window,
      long rowsDelivered,
      Fingerprints fingerprints) {
    return new Watermark(
        UUID.randomUUID().toString(),
        new Header(Header.FORMAT, feed, cursor, position, window, rowsDelivered),
        fingerprints);
  }

  /** A watermark that is a position and nothing more, for a source that never repeats a row. */
  public static Watermark at(Feed feed, Cursor cursor, Object value, long rowsDelivered) {
    List<@Nullable Object> position = new ArrayList<>(List.of(value));
    return of(
        feed,
        cursor.columnTypes(),
        cursor.format(position),
        Window.NONE,
        rowsDelivered,
        Fingerprints.none());
  }

  /** One that says that the rows up to a position were delivered, and no others. */
  static Watermark movedTo(List<@Nullable String> position, Optional<Watermark> previous)
      throws SQLException {
    if (previous.isEmpty()) {
      return of(Feed.ANY, List.of(), position, Window.NONE, 0, Fingerprints.none());
    }
    Header old = previous.get().header;
    List<@Nullable String> texts = position;
    if (!old.cursor().isEmpty()) {
      Cursor cursor = new Cursor(previous.get().cursorFields(), 0, false);
      texts = cursor.format(cursor.parse(position));
    }
    // The fingerprints stay for the rows that have no cursor.
    Window window = new Window(null, old.window().columns());
    return of(Feed.ANY, old.cursor(), texts, window, 0, previous.get().fingerprints);
  }

  /** The same position in another feed. */
  public Watermark in(Feed feed) {
    long rows = feed.equals(Feed.ANY) ? 0 : header.rowsDelivered();
    return of(feed, header.cursor(), header.position(), header.window(), rows, fingerprints);
  }

  /**
   * This watermark for a target that takes a row twice without harm. There, a lookback that has
   * grown applies at once, although the rows that it newly reaches are not remembered.
   */
  public Watermark forRepeatableWrites(Cursor cursor) throws SQLException {
    if (window().start() == null) {
      return this;
    }
    Object start = cursor.lookBackFrom(requireNonNull(cursor.parse(position()).get(0)));
    Window wider = new Window(ValueText.format(cursor.first().type(), start), window().columns());
    return new Watermark(
        revision,
        new Header(Header.FORMAT, feed(), header.cursor(), position(), wider, rowsDelivered()),
        fingerprints);
  }

  /** Refuses to go on from a position in other columns. */
  public void requireCursor(WatermarkKey key, Cursor cursor) throws SQLException {
    if (!header.cursor().isEmpty() && !header.cursor().equals(cursor.columnTypes())) {
      throw SqlState.WRONG_STATE.error(
          ("The watermark of %s is on (%s), and this run's cursor is (%s). To read the source from"
                  + " its start, run %s.")
              .formatted(
                  key.target(), ColumnType.list(header.cursor()), cursor, key.resetCall("")));
    }
  }

  /** Refuses to go on from a position that was reached in other circumstances. */
  public void requireSame(WatermarkKey key, Feed feed, Cursor cursor) throws SQLException {
    requireCursor(key, cursor);
    Optional<String> change = header.feed().changeIn(feed);
    if (change.isPresent()) {
      throw outdated(key, change.get());
    }
  }

  /** The error for a watermark that the user has to drop or to confirm. */
  public static SQLException outdated(WatermarkKey key, String reason) {
    return SqlState.WRONG_STATE.error(
        ("The watermark of %s may no longer hold, because %s. To read the source from its start,"
                + " run %s. To go on from the old position, add keep_position => true to that call.")
            .formatted(key.target(), reason, key.resetCall("")));
  }

  /** Its row in {@code bqgate.watermarks}. */
  public WatermarkList.Entry listed(WatermarkKey key, String direction, String owner) {
    return new WatermarkList.Entry(
        key.target(),
        key.name(),
        direction,
        header.feed().source(),
        header.cursor().stream().map(ColumnType::name).collect(joining(", ")),
        positionText(),
        fingerprints.size(),
        owner);
  }

  /** The position as people read it, or null if there is none yet. */
  public @Nullable String positionText() {
    return position().isEmpty()
        ? null
        : position().stream().map(text -> text == null ? "NULL" : text).collect(joining(", "));
  }

  /** Whether a user chose this position, and no run has delivered the rows before it. */
  public boolean isSetByHand() {
    return feed().equals(Feed.ANY) && window().start() == null;
  }

  /** The cursor's columns, with their names in lower case; none before the first run. */
  public List<Field> cursorFields() {
    return header.cursor().stream().map(ColumnType::toField).toList();
  }

  public Feed feed() {
    return header.feed();
  }

  /** The rows that runs have delivered since the watermark was made or reset. */
  public long rowsDelivered() {
    return header.rowsDelivered();
  }

  List<@Nullable String> position() {
    return header.position();
  }

  Window window() {
    return header.window();
  }

  Header header() {
    return header;
  }

  /** Tells one saved watermark from the next, so that two runs cannot both follow it. */
  String revision() {
    return revision;
  }

  Fingerprints fingerprints() {
    return fingerprints;
  }
}

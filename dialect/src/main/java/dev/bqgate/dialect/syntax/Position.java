package dev.bqgate.dialect.syntax;

import org.jspecify.annotations.Nullable;

/**
 * Where a node starts in its source text. Lines and columns count from 1, offsets from 0.
 *
 * <p>All positions are equal, so that two trees are equal when they say the same thing, wherever
 * they were written.
 */
public record Position(int line, int column, int offset) {
  /** The position of a node that was built rather than parsed. */
  public static final Position NONE = new Position(0, 0, -1);

  /** The position of an offset. This reads the text up to there, so it suits errors, not tokens. */
  public static Position in(String text, int offset) {
    return new Position(1, 1, 0).advance(text, offset);
  }

  /** The position of a later offset of the same text. */
  public Position advance(String text, int to) {
    int newLine = line;
    int newColumn = column;
    for (int i = offset; i < to; i++) {
      char c = text.charAt(i);
      if (c == '\n' || (c == '\r' && !text.startsWith("\n", i + 1))) {
        newLine++;
        newColumn = 1;
      } else if (!Character.isLowSurrogate(c) && c != 0xFEFF) {
        newColumn++;
      }
    }
    return new Position(newLine, newColumn, to);
  }

  public boolean isKnown() {
    return offset >= 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Position;
  }

  @Override
  public int hashCode() {
    return 0;
  }

  /** The form that BigQuery's messages use: {@code [line:column]}. */
  @Override
  public String toString() {
    return "[" + line + ":" + column + "]";
  }
}

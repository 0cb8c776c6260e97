package dev.bqgate.dialect.legacy;

import dev.bqgate.dialect.legacy.report.Note;
import java.util.List;

/**
 * GoogleSQL that means what a legacy query meant.
 *
 * @param notes where the two may differ
 */
public record Translation(String sql, List<Note> notes) {
  /** Each note as a line that starts with its position. */
  public List<String> noteTexts() {
    return notes.stream().map(Note::toString).toList();
  }
}

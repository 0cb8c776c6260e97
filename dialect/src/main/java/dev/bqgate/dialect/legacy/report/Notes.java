package dev.bqgate.dialect.legacy.report;

import dev.bqgate.dialect.syntax.Position;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The notes of one translation. Each message is kept once, with the first place it applies to. */
public final class Notes {
  private final Map<String, Note> byMessage = new LinkedHashMap<>();

  public void add(Position at, String message) {
    byMessage.putIfAbsent(message, new Note(at, message));
  }

  public List<Note> inSourceOrder() {
    return byMessage.values().stream()
        .sorted(Comparator.comparingInt(note -> note.at().offset()))
        .toList();
  }
}

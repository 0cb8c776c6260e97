package dev.bqgate.dialect.legacy.model;

import dev.bqgate.dialect.legacy.report.Notes;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.tree.LegacyStatement;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Node;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** What every part of one translation shares. */
public final class Context {
  private final Notes notes;
  private final boolean ignoreCase;
  private long budget;

  private Context(Notes notes, boolean ignoreCase, int queryLength) {
    this.notes = notes;
    this.ignoreCase = ignoreCase;
    this.budget = 500_000 + 4L * queryLength;
  }

  public static Context of(LegacyStatement statement, String sql, Notes notes) {
    if (statement.ignoreCase()) {
      notes.add(
          statement.query().at(),
          "IGNORE CASE is applied to comparisons, patterns and fingerprints. Grouping, sorting and DISTINCT stay case-sensitive.");
    }
    return new Context(notes, statement.ignoreCase(), sql.length());
  }

  public Notes notes() {
    return notes;
  }

  public void note(Position at, String message) {
    notes.add(at, message);
  }

  /** Whether the query ends in IGNORE CASE. */
  public boolean ignoreCase() {
    return ignoreCase;
  }

  /**
   * Returns an expression that is about to appear once more in the output. Copies of copies grow
   * exponentially, so each is charged to a budget that is linear in the length of the query.
   */
  public <T extends Node> T copy(T node, Position at) {
    Deque<Node> pending = new ArrayDeque<>(List.of(node));
    while (!pending.isEmpty()) {
      spend(1, at);
      pending.addAll(pending.pop().children());
    }
    return node;
  }

  public void spend(long nodes, Position at) {
    budget -= nodes;
    if (budget < 0) {
      throw new TranslationException(
          "The translation would be far larger than the query. Split the query into steps that write tables",
          at);
    }
  }
}

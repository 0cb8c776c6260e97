package dev.bqgate.dialect.legacy.report;

import dev.bqgate.dialect.syntax.Position;

/** A legacy query that cannot be translated. The message says why, where, and what to do. */
public final class TranslationException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  /** How much of a long line is shown on each side of the caret. */
  private static final int MARGIN = 60;

  private final String problem;
  private final transient Position at;

  /** The problem has no closing full stop. */
  public TranslationException(String problem, Position at) {
    this(problem, at, "");
  }

  private TranslationException(String problem, Position at, String excerpt) {
    super("Cannot translate legacy SQL at " + at + ": " + problem + "." + excerpt);
    this.problem = problem;
    this.at = at;
  }

  public String problem() {
    return problem;
  }

  public Position at() {
    return at;
  }

  /** The same refusal, followed by its line of the query and a caret. */
  public TranslationException showing(String sql) {
    int offset = Math.max(0, at.offset());
    String before =
        sql.substring(Math.max(0, offset - MARGIN), offset).replaceFirst("(?s).*[\r\n\uFEFF]", "");
    String after =
        sql.substring(offset, Math.min(sql.length(), offset + MARGIN))
            .replaceFirst("(?s)[\r\n].*", "");
    return new TranslationException(
        problem, at, "\n" + before + after + "\n" + before.replaceAll("[^\t]", " ") + "^");
  }
}

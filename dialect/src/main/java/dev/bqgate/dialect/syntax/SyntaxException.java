package dev.bqgate.dialect.syntax;

/** Text that cannot be read as SQL. The message has BigQuery's form, ending in the position. */
public class SyntaxException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final String problem;
  private final transient Position at;

  public SyntaxException(String problem, Position at) {
    super("Syntax error: " + problem + " at " + at);
    this.problem = problem;
    this.at = at;
  }

  /** What is wrong, without the position. */
  public String problem() {
    return problem;
  }

  public Position at() {
    return at;
  }
}

package dev.bqgate.dialect.syntax.statement;

import java.util.IdentityHashMap;
import java.util.List;

/** The statements of one text. */
public final class Script {
  private final List<Statement> statements;
  private final IdentityHashMap<Statement, String> sources;

  public Script(List<Statement> statements, IdentityHashMap<Statement, String> sources) {
    this.statements = statements;
    this.sources = sources;
  }

  public List<Statement> statements() {
    return statements;
  }

  /** A statement of this script as it was written, without its semicolon, even inside a block. */
  public String sourceOf(Statement statement) {
    String source = sources.get(statement);
    if (source == null) {
      throw new IllegalArgumentException(
          "The statement at " + statement.at() + " is not from this script");
    }
    return source;
  }
}

package dev.bqgate.dialect.syntax;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What a scan of GoogleSQL text tells, without parsing it.
 *
 * @param positionalParameters the number of question marks outside strings and comments
 * @param namedParameters each {@code @name} once, without its sign, in order of first use
 * @param hasOrderBy whether ORDER BY occurs anywhere, so that the order of the rows may matter
 */
public record SqlText(
    StatementKind kind,
    int positionalParameters,
    List<String> namedParameters,
    boolean hasOrderBy) {

  /** Scans any text, and never throws. */
  public static SqlText scan(String sql) {
    StatementKind kind = StatementKind.EMPTY;
    int positional = 0;
    Set<String> named = new LinkedHashSet<>();
    boolean orderBy = false;
    boolean pastSemicolon = false;
    boolean goesOn = false;
    for (TokenScanner token = new TokenScanner(sql); token.next(); ) {
      if (token.is(";")) {
        pastSemicolon = kind != StatementKind.EMPTY;
        continue;
      }
      goesOn |= pastSemicolon;
      if (kind == StatementKind.EMPTY) {
        kind = StatementKind.startingAt(token);
      }
      if (token.kind() == TokenKind.POSITIONAL_PARAMETER) {
        positional++;
      } else if (token.kind() == TokenKind.NAMED_PARAMETER) {
        named.add(token.name());
      } else if (token.is("ORDER")) {
        orderBy |= token.nextIs("BY");
      }
    }
    // The semicolons may all be inside the body of one CREATE PROCEDURE.
    if (goesOn && Scripts.split(sql).size() > 1) {
      kind = StatementKind.SCRIPT;
    }
    return new SqlText(kind, positional, List.copyOf(named), orderBy);
  }
}

package dev.bqgate.dialect.syntax;

/** What a {@link TokenScanner} stands on. */
public enum TokenKind {
  /** A keyword or an unquoted name. */
  WORD,
  /** A name in backticks or, in legacy SQL, in square brackets. */
  QUOTED_NAME,
  STRING,
  BYTES,
  INTEGER,
  FLOAT,
  /** Digits that run into letters, which only a table's name may hold. */
  DIGIT_WORD,
  POSITIONAL_PARAMETER,
  NAMED_PARAMETER,
  /** The first part of a name such as {@code @@error.message}. */
  SYSTEM_VARIABLE,
  /** An operator, a punctuation mark, or a character that SQL has no use for. */
  SYMBOL,
  COMMENT,
  /** A string, quoted name or comment that never ends. */
  UNCLOSED,
  END
}

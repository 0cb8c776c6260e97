package dev.bqgate.dialect.syntax;

/**
 * A cursor over the tokens of SQL text. Moving it allocates nothing and never throws, whatever the
 * text: to judge the text is the job of a parser, or of BigQuery.
 */
public final class TokenScanner {
  /** There is no {@code >>}, because it also closes two type brackets. */
  private static final String[] PAIRS = {"<=", ">=", "<>", "!=", "<<", "||", "=>"};

  private static final String[] LEGACY_PAIRS = {
    "<=", ">=", "<>", "!=", "<<", "||", ">>", "==", "&&"
  };

  private final String sql;
  private final boolean legacy;
  private TokenKind kind = TokenKind.END;
  private int start;
  private int end;
  private boolean afterDot;

  /** Starts before the first token of GoogleSQL text. */
  public TokenScanner(String sql) {
    this(sql, false);
  }

  private TokenScanner(String sql, boolean legacy) {
    this.sql = sql;
    this.legacy = legacy;
  }

  /** Starts before the first token of legacy SQL text. */
  public static TokenScanner legacy(String sql) {
    return new TokenScanner(sql, true);
  }

  /** Moves to the next token that is not a comment. Returns false at the end of the text. */
  public boolean next() {
    while (nextOrComment()) {
      if (kind != TokenKind.COMMENT) {
        return true;
      }
    }
    return false;
  }

  /** Moves to the next token or comment. Returns false at the end of the text. */
  public boolean nextOrComment() {
    int previousEnd = end;
    boolean afterName = kind == TokenKind.WORD || kind == TokenKind.QUOTED_NAME || afterDot;
    afterDot = is(".");
    start = end;
    while (start < sql.length() && isSpace(sql.charAt(start))) {
      start++;
    }
    end = start;
    kind = start == sql.length() ? TokenKind.END : scan(afterName && start == previousEnd);
    return kind != TokenKind.END;
  }

  /** A second cursor on the same token, for looking ahead. */
  public TokenScanner copy() {
    TokenScanner copy = new TokenScanner(sql, legacy);
    copy.kind = kind;
    copy.start = start;
    copy.end = end;
    copy.afterDot = afterDot;
    return copy;
  }

  /** Goes on from an offset, as if the text began there. */
  public void skipTo(int offset) {
    kind = TokenKind.END;
    start = offset;
    end = offset;
    afterDot = false;
  }

  public TokenKind kind() {
    return kind;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** The token as written, quotes included. */
  public String text() {
    return sql.substring(start, end);
  }

  /** Whether the token follows a dot, where even a reserved word is a name. */
  public boolean followsDot() {
    return afterDot;
  }

  /** Whether the token is this symbol, or this keyword in any letter case. */
  public boolean is(String keywordOrSymbol) {
    return (kind == TokenKind.SYMBOL || (kind == TokenKind.WORD && !afterDot))
        && end - start == keywordOrSymbol.length()
        && sql.regionMatches(true, start, keywordOrSymbol, 0, end - start);
  }

  /** Whether the token after this one is this keyword or symbol. */
  public boolean nextIs(String keywordOrSymbol) {
    TokenScanner ahead = copy();
    return ahead.next() && ahead.is(keywordOrSymbol);
  }

  /** The name that a word, a quoted name, a named parameter or a system variable stands for. */
  public String name() {
    int from = start;
    while (from < end && sql.charAt(from) == '@') {
      from++;
    }
    if (kind == TokenKind.UNCLOSED || from == end) {
      return sql.substring(from, end);
    }
    return switch (sql.charAt(from)) {
      case '`' -> Identifiers.unquote(sql.substring(from, end));
      case '[' -> legacy ? sql.substring(from + 1, end - 1) : text();
      default -> sql.substring(from, end);
    };
  }

  private TokenKind scan(boolean touchesName) {
    char c = sql.charAt(start);
    char second = charAt(start + 1);
    if (isLetter(c)) {
      return word();
    }
    if (isDigit(c) || (c == '.' && isDigit(second) && !touchesName && !afterDot)) {
      return number();
    }
    if (c == '\'' || c == '"') {
      return quoted(TokenKind.STRING);
    }
    if (c == '`') {
      return quoted(TokenKind.QUOTED_NAME);
    }
    if (c == '#' || (c == '-' && second == '-') || (legacy && c == '/' && second == '/')) {
      while (end < sql.length() && !isLineBreak(sql.charAt(end))) {
        end++;
      }
      return TokenKind.COMMENT;
    }
    if (c == '/' && second == '*') {
      return through("*/", start + 2, TokenKind.COMMENT);
    }
    if (legacy && c == '[') {
      return through("]", start + 1, TokenKind.QUOTED_NAME);
    }
    if (c == '@' && (second == '`' || isLetter(charAt(start + (second == '@' ? 2 : 1))))) {
      TokenKind variable = second == '@' ? TokenKind.SYSTEM_VARIABLE : TokenKind.NAMED_PARAMETER;
      end += second == '@' ? 2 : 1;
      if (second == '`') {
        return quoted(variable);
      }
      skipWord();
      return variable;
    }
    end += symbolLength();
    return c == '?' ? TokenKind.POSITIONAL_PARAMETER : TokenKind.SYMBOL;
  }

  private int symbolLength() {
    for (String pair : legacy ? LEGACY_PAIRS : PAIRS) {
      if (sql.startsWith(pair, start)) {
        return 2;
      }
    }
    return Character.charCount(sql.codePointAt(start));
  }

  private TokenKind word() {
    skipWord();
    if (end - start > 2 || (charAt(end) != '\'' && charAt(end) != '"')) {
      return TokenKind.WORD;
    }
    boolean raw = isLetterAt(start, 'r') || isLetterAt(end - 1, 'r');
    boolean bytes = isLetterAt(start, 'b') || isLetterAt(end - 1, 'b');
    boolean prefix = end - start == 1 ? raw || bytes : raw && bytes;
    return prefix ? quoted(bytes ? TokenKind.BYTES : TokenKind.STRING) : TokenKind.WORD;
  }

  private TokenKind number() {
    TokenKind number = TokenKind.INTEGER;
    if (charAt(end) == '0' && isLetterAt(end + 1, 'x') && isHexDigit(charAt(end + 2))) {
      end += 2;
      while (isHexDigit(charAt(end))) {
        end++;
      }
    } else {
      skipDigits();
      // In project-123.dataset.2024 the dots separate names.
      if (!afterDot && charAt(end) == '.' && !startsName(end + 1)) {
        end++;
        skipDigits();
        number = TokenKind.FLOAT;
      }
      if (!afterDot && exponentLength(end) > 0) {
        end += exponentLength(end);
        skipDigits();
        number = TokenKind.FLOAT;
      }
    }
    if (isLetter(charAt(end))) {
      skipWord();
      return TokenKind.DIGIT_WORD;
    }
    return number;
  }

  private boolean startsName(int offset) {
    return charAt(offset) == '`' || (isLetter(charAt(offset)) && exponentLength(offset) == 0);
  }

  /** The length of an exponent's letter and sign, or 0 if no exponent starts here. */
  private int exponentLength(int offset) {
    int length = charAt(offset + 1) == '+' || charAt(offset + 1) == '-' ? 2 : 1;
    return isLetterAt(offset, 'e') && isDigit(charAt(offset + length)) ? length : 0;
  }

  /** Even in a raw string, a backslash keeps the next character from ending the string. */
  private TokenKind quoted(TokenKind closed) {
    char quote = sql.charAt(end);
    boolean triple = !legacy && quote != '`' && isTriple(end, quote);
    end += triple ? 3 : 1;
    while (end < sql.length()) {
      char c = sql.charAt(end);
      if (c == quote && (!triple || isTriple(end, quote))) {
        end += triple ? 3 : 1;
        return closed;
      }
      if (isLineBreak(c) && !triple && !legacy) {
        break;
      }
      end = Math.min(sql.length(), end + (c == '\\' ? 2 : 1));
    }
    return TokenKind.UNCLOSED;
  }

  private boolean isTriple(int offset, char quote) {
    return charAt(offset + 1) == quote && charAt(offset + 2) == quote;
  }

  private TokenKind through(String closer, int from, TokenKind closed) {
    int found = sql.indexOf(closer, from);
    end = found < 0 ? sql.length() : found + closer.length();
    return found < 0 ? TokenKind.UNCLOSED : closed;
  }

  private void skipWord() {
    // Legacy SQL lets a partition decorator follow a bare table name.
    while (isLetter(charAt(end)) || isDigit(charAt(end)) || (legacy && charAt(end) == '$')) {
      end++;
    }
  }

  private void skipDigits() {
    while (isDigit(charAt(end))) {
      end++;
    }
  }

  private char charAt(int offset) {
    return offset < sql.length() ? sql.charAt(offset) : '\0';
  }

  private boolean isLetterAt(int offset, char lowerCase) {
    return (charAt(offset) | 0x20) == lowerCase;
  }

  static boolean isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isHexDigit(char c) {
    return c < 0x80 && Character.digit(c, 16) >= 0;
  }

  private static boolean isLineBreak(char c) {
    return c == '\n' || c == '\r';
  }

  /** A byte-order mark and a no-break space count, since editors and web pages leave them. */
  private static boolean isSpace(char c) {
    return c < 0x80
        ? c == ' ' || (c >= '\b' && c <= '\r')
        : Character.isSpaceChar(c) || c == 0xFEFF;
  }
}

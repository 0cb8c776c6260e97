package dev.bqgate.dialect.syntax.tree;

/** An operator between two operands. */
public enum BinaryOperator {
  MULTIPLY("*"),
  DIVIDE("/"),
  CONCAT("||"),
  ADD("+"),
  SUBTRACT("-"),
  SHIFT_LEFT("<<"),
  SHIFT_RIGHT(">>"),
  BIT_AND("&"),
  BIT_XOR("^"),
  BIT_OR("|"),
  EQUAL("="),
  NOT_EQUAL("!="),
  LESS("<"),
  LESS_OR_EQUAL("<="),
  GREATER(">"),
  GREATER_OR_EQUAL(">="),
  LIKE("LIKE"),
  NOT_LIKE("NOT LIKE"),
  DISTINCT_FROM("IS DISTINCT FROM"),
  NOT_DISTINCT_FROM("IS NOT DISTINCT FROM");

  private final String symbol;

  BinaryOperator(String symbol) {
    this.symbol = symbol;
  }

  /** The operator with this symbol, where {@code <>} is another way to write {@code !=}. */
  public static BinaryOperator of(String symbol) {
    for (BinaryOperator operator : values()) {
      if (operator.symbol.equals(symbol.equals("<>") ? "!=" : symbol)) {
        return operator;
      }
    }
    throw new IllegalArgumentException("No operator " + symbol);
  }

  public String symbol() {
    return symbol;
  }
}

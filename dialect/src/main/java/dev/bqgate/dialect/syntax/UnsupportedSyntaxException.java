package dev.bqgate.dialect.syntax;

/** Text that BigQuery may well accept, but that the tree here cannot hold. */
public final class UnsupportedSyntaxException extends SyntaxException {
  private static final long serialVersionUID = 1L;

  public UnsupportedSyntaxException(String construct, Position at) {
    super(construct + " is not implemented", at);
  }
}

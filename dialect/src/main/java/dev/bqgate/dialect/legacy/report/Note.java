package dev.bqgate.dialect.legacy.report;

import dev.bqgate.dialect.syntax.Position;

/** A place where the translation may not give exactly what legacy SQL gave. */
public record Note(Position at, String message) {
  @Override
  public String toString() {
    return at + " " + message;
  }
}
